// Runs after an install. better-sqlite3 13 ships its binaries, but they need Node-API 10. Only an older Node gets
// version 12, which must be downloaded or compiled. As a dependency, it would be built under every Node.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const PACKAGE = 'better-sqlite3@12.11.1';
const folder = fileURLToPath(new URL('../node_modules/.sqlite-12', import.meta.url));
// npm sets this while it builds a package from git, in a folder that it then throws away.
const isOnlyBuilt = Boolean(process.env._PACOTE_NO_PREPARE_);

if (Number(process.versions.napi) < 10 && !isOnlyBuilt) {
  const flags = ['--global=false', '--no-save', '--no-package-lock', '--no-audit', '--no-fund', '--prefer-offline'];
  const shell = process.platform === 'win32';
  execFileSync('npm', ['install', PACKAGE, '--prefix', shell ? `"${folder}"` : folder, ...flags], {
    stdio: 'inherit',
    shell,
  });
}
