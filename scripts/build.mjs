// Compiles the package into dist/, and bundles the code that runs in a browser.

import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { bundleCommand } from './bundle-command.mjs';
import { documentOptions } from './document-options.mjs';
import { relativeTimes } from './relative-times.mjs';
import { vendor } from './vendor.mjs';

const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));

rmSync('dist', { recursive: true, force: true });
execFileSync(process.execPath, [join(typescript, 'bin/tsc')], { stdio: 'inherit' });
await bundleCommand();
writeFileSync('dist/text/relative-times.json', JSON.stringify(relativeTimes()));
await vendor();
await documentOptions();

// Each file at the top of the folder is a script for pages, but for the channel that they share.
const pageScripts = readdirSync('src/fetch/page').filter((name) => name.endsWith('.ts') && name !== 'channel.ts');
await build({
  entryPoints: pageScripts.map((name) => `src/fetch/page/${name}`),
  outdir: 'dist/page',
  bundle: true,
  minify: true,
  target: 'chrome120',
});

// The dashboard's page is shipped as a bundle alone.
rmSync('dist/dashboard/web', { recursive: true });
await build({
  entryPoints: ['app.tsx', 'app.css', 'icon.svg'].map((name) => `src/dashboard/web/${name}`),
  outdir: 'dist/dashboard/public/assets',
  loader: { '.svg': 'copy' },
  bundle: true,
  minify: true,
  format: 'esm',
  legalComments: 'linked',
});
copyFileSync('src/dashboard/web/index.html', 'dist/dashboard/public/index.html');
