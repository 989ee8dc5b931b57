// Copies the small parts that Dowser uses of large packages into dist/vendor/, each with its licence, so that an
// install need not bring the whole of them.
import { cpSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import thirdParties from 'third-party-web';

const OUT = 'dist/vendor';
const MODULES = {
  'gpt-tokenizer': 'gpt-tokenizer/encoding/o200k_base',
  'opencc-js': 'opencc-js/t2cn',
  jschardet: 'jschardet',
};
const MCP = '@modelcontextprotocol/server';
const FILES = { 'pdfjs-dist': 'cmaps', '@duckduckgo/autoconsent': 'rules/rules.json' };

export async function vendor() {
  for (const [name, entry] of Object.entries(MODULES)) {
    const output = { outfile: `${OUT}/${name}/index.cjs`, platform: 'node', format: 'cjs', charset: 'utf8' };
    await build({ entryPoints: [entry], bundle: true, minify: true, ...output });
  }
  // The MCP server is given schemas, so it must use the same Zod.
  const contents = `export { McpServer } from '${MCP}'; export { serveStdio } from '${MCP}/stdio';`;
  const output = { outfile: `${OUT}/${MCP}/index.mjs`, platform: 'node', format: 'esm', external: ['zod'] };
  await build({ stdin: { contents, resolveDir: '.' }, bundle: true, minify: true, ...output });
  for (const [name, path] of Object.entries(FILES))
    cpSync(`node_modules/${name}/${path}`, `${OUT}/${name}/${path}`, { recursive: true });
  const trackers = thirdParties.entities.filter(({ category }) =>
    ['ad', 'analytics', 'tag-manager'].includes(category),
  );
  const owners = trackers.flatMap(({ name, domains }) => domains.map((domain) => [domain, name]));
  mkdirSync(`${OUT}/third-party-web`);
  writeFileSync(`${OUT}/third-party-web/trackers.json`, JSON.stringify(Object.fromEntries(owners)));
  for (const name of [MCP, 'third-party-web', ...Object.keys({ ...MODULES, ...FILES })]) {
    for (const file of readdirSync(`node_modules/${name}`).filter((each) => /licen[sc]e|notice/i.test(each)))
      cpSync(`node_modules/${name}/${file}`, `${OUT}/${name}/${file}`, { recursive: true });
  }
}
