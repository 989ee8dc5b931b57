// Replaces the command's entry with a bundle of Dowser's own modules, since Node takes longer to find and link their
// hundreds of files than to run them. The library, threads and child processes use the modules as they are.
import { chmodSync, readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { build } from 'esbuild';

const ENTRY = 'dist/cli/main.js';

/** Each module goes on finding its neighbours from its own place. */
const ownAddresses = {
  name: 'own-addresses',
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.js$/ }, ({ path }) => {
      const own = `new URL(${JSON.stringify(relative('dist/cli', path).replaceAll('\\', '/'))}, import.meta.url).href`;
      return { contents: readFileSync(path, 'utf8').replaceAll('import.meta.url', own) };
    }),
};

export async function bundleCommand() {
  await build({
    entryPoints: [ENTRY],
    outdir: 'dist/cli',
    chunkNames: 'bundle-[hash]',
    allowOverwrite: true,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    plugins: [ownAddresses],
  });
  chmodSync(ENTRY, 0o755);
}
