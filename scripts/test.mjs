// Builds, gets what the tests need of this machine, and runs them all.
import { spawnSync } from 'node:child_process';

function run(command) {
  const { status } = spawnSync(command, { shell: true, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

run('npm run --silent build');
run('node dist/cli/main.js setup');
if (spawnSync('redis-server', ['--version']).error) {
  const apt = `${process.getuid?.() === 0 ? '' : 'sudo '}env DEBIAN_FRONTEND=noninteractive apt-get -qq`;
  run(`${apt} update; ${apt} install -y --no-install-recommends redis-server`);
}
run('npx vitest run');
