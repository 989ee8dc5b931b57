// Whatever is in the snapshots is promised to users. A line may be added to them, but none changed or taken out.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { buildProgram } from '../../dist/cli/program.js';
import { OPTION_LIST, parseOptions } from '../../dist/config/options.js';
import { dashboardApp } from '../../dist/dashboard/app.js';

const read = (url: URL) =>
  readFileSync(url, 'utf8').replace(/^\s*\/\*\*[\s\S]*?\*\/\n|^\s*(#private|private .*);\n/gm, '');
const namesIn = (list: string) => list.match(/\b(?!type\b)\w+/g) ?? [];

/** The declarations that a module exports, or only the one named, wherever they are made. */
function exportsOf(module: URL, wanted?: string): string[] {
  const statements = read(module).split(/\n(?=[a-z])/);
  const beside = (path: string) => new URL(path.replace(/\.js$/, '.d.ts'), module);
  const sourceOf = (name: string) =>
    statements
      .map((each) => /^import.*\{(.*)\} from '(.*)'/.exec(each))
      .find((found) => namesIn(found?.[1] ?? '').includes(name))?.[2];
  return statements.flatMap((statement) => {
    const [, declared] = /^export (?:declare )?(?:interface|type|class|const|function) (\w+)/.exec(statement) ?? [];
    if (declared) return !wanted || declared === wanted ? [statement.trim()] : [];
    const [, all] = /^export \* from '(.*)'/.exec(statement) ?? [];
    if (all) return exportsOf(beside(all), wanted);
    const [, list = '', from] = /^export (?:type )?\{(.*)\}(?: from '(.*)')?/.exec(statement) ?? [];
    return namesIn(list).flatMap((name) =>
      !wanted || name === wanted ? exportsOf(beside(from ?? sourceOf(name) ?? ''), name) : [],
    );
  });
}

test("the library's declarations are as promised", async () => {
  const declarations = exportsOf(new URL('../../dist/index.d.ts', import.meta.url));
  await expect(`${declarations.sort().join('\n')}\n`).toMatchFileSnapshot('library.txt');
});

test('the commands, flags, option keys and defaults are as promised', async () => {
  const commands = buildProgram().commands.flatMap((command) => [
    `${command.name()} ${command.usage()}`,
    ...command.options.map(({ flags, argChoices }) => [command.name(), flags, ...(argChoices ?? [])].join(' ')),
  ]);
  const defaults = parseOptions({});
  const keys = OPTION_LIST.map(({ key, choices = [] }) =>
    [`${key} =`, JSON.stringify(defaults[key]) ?? 'none', ...choices].join(' '),
  );
  await expect(`${[...commands, ...keys].join('\n')}\n`).toMatchFileSnapshot('command.txt');
});

test("the dashboard's routes are as promised", async () => {
  const { routes } = dashboardApp({} as never);
  const lines = routes
    .filter(({ method, path }) => method !== 'ALL' && path.startsWith('/api/'))
    .map(({ method, path }) => `${method} ${path}`);
  await expect(`${[...new Set(lines)].sort().join('\n')}\n`).toMatchFileSnapshot('routes.txt');
});

test('the manual lists every option', () => {
  const manual = readFileSync(new URL('../../docs/options.md', import.meta.url), 'utf8').replace(/ +/g, ' ');
  for (const { flag, key, resumable } of OPTION_LIST)
    expect(manual).toContain(`| \`${flag}\`${resumable ? ' ↻' : ''} | \`${key}\` |`);
});
