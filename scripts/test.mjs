// Builds, gets what the tests need of this machine, and runs them all.
import { spawnSync } from 'node:child_process';

const succeeds = (command) => spawnSync(command, { shell: true, stdio: 'inherit' }).status === 0;

function run(command) {
  if (!succeeds(command)) process.exit(1);
}

run('npm run --silent build');
run('node dist/cli/main.js setup');
if (spawnSync('redis-server', ['--version']).error) {
  const apt = `${process.getuid?.() === 0 ? '' : 'sudo '}env DEBIAN_FRONTEND=noninteractive apt-get -qq`;
  run(`${apt} update; ${apt} install -y --no-install-recommends redis-server`);
}

// The runners take turns, since each one fills the machine. The second runs even if the first fails.
const failed = ['npx vitest run', 'npx playwright test'].filter((command) => !succeeds(command));
if (failed.length > 0) {
  console.error(`Tests failed in: ${failed.join(', ')}`);
  process.exit(1);
}
