// Runs the benchmarks, each in a process of its own: all of them, or those that are named.
import { spawnSync } from 'node:child_process';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { fileURLToPath } from 'node:url';

const PARTS = ['real', 'speed', 'sweep', 'frontier', 'endurance', 'limits', 'harvest', 'scoring', 'search', 'cluster'];
const named = process.argv.slice(2);
const unknown = named.find((name) => !PARTS.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${PARTS.join(', ')}.`);
  process.exit(2);
}

console.log(
  `${availableParallelism()} cores (${cpus()[0]?.model}), ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`,
);
for (const name of named.length ? named : PARTS) {
  console.log(`\n## ${name}`);
  const { status } = spawnSync(process.execPath, [fileURLToPath(new URL(`${name}.mjs`, import.meta.url))], {
    stdio: 'inherit',
  });
  if (status !== 0) process.exitCode = 1;
}
