// Makes a real site in the temporary folder, once.
import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

function unpackDebian(cwd, { debian }) {
  execFileSync('apt-get', ['download', ...debian], { cwd, stdio: 'pipe' });
  for (const file of readdirSync(cwd)) execFileSync('dpkg', ['-x', file, '.'], { cwd });
}

function generate(cwd, { npm, files, run }) {
  for (const [path, text] of Object.entries({ 'package.json': '{"type":"module"}', ...files })) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', ...npm], { cwd, stdio: 'pipe' });
  const PATH = join(cwd, 'node_modules', '.bin') + delimiter + process.env.PATH;
  execFileSync('sh', ['-c', run], { cwd, stdio: 'pipe', env: { ...process.env, PATH, NEXT_TELEMETRY_DISABLED: '1' } });
}

/** The folder that holds the site's `root`. */
export function folderOf(site) {
  const { debian, npm, files, run } = site;
  const cwd = join(tmpdir(), 'dowser-real-sites', hash('sha1', JSON.stringify([debian, npm, files, run])).slice(0, 12));
  if (existsSync(join(cwd, 'built'))) return cwd;
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd, { recursive: true });
  if (debian) unpackDebian(cwd, site);
  else generate(cwd, site);
  writeFileSync(join(cwd, 'built'), '');
  return cwd;
}
