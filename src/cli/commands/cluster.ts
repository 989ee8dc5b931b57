import { hostname } from 'node:os';
import { type Command, Option } from 'commander';
import { REDIS_URL_FORM, redisUrlOf } from '../../config/groups/cluster.js';
import { parseOptions } from '../../config/options.js';
import { UsageError } from '../../errors.js';
import { sandboxNotice } from '../../fetch/browser/sandbox.js';
import { defaultConcurrency } from '../../fetch/concurrency.js';
import { flagOf } from '../flags.js';
import { stopOnSignals } from '../signals.js';
import { say } from '../terminal.js';

interface WorkerFlags {
  readonly redis: string;
  readonly concurrency?: string;
  readonly browser?: string;
  readonly name?: string;
}

async function worker({ redis, name, ...flags }: WorkerFlags): Promise<void> {
  const url = redisUrlOf(redis);
  if (!url) throw new UsageError(`--redis: expected ${REDIS_URL_FORM}`);
  const { concurrency = defaultConcurrency(), browser } = parseOptions(flags, flagOf);
  const [{ runWorker }, { poolRenderer }, { findBrowser }] = await Promise.all([
    import('../../cluster/worker.js'),
    import('../../cluster/pool-renderer.js'),
    import('../../fetch/browser/find.js'),
  ]);
  if (!(await findBrowser(browser))) {
    say('no browser was found, so only crawls with --render never can be served; run "dowser setup"');
  }
  const stop = new AbortController();
  const ignoreSignals = stopOnSignals(() => {
    say('finishing the pages in hand; a second signal drops them');
    stop.abort();
  });
  await runWorker({
    url,
    name: name || `${hostname()}:${process.pid}`,
    concurrency,
    renderer: poolRenderer({ concurrency, browser, onNoSandbox: sandboxNotice(say) }),
    signal: stop.signal,
    notice: say,
  }).finally(ignoreSignals);
  // A signal is how a worker is meant to end, and it has left nothing to resume.
  process.exitCode = 0;
}

export function addClusterCommands(program: Command): void {
  program
    .command('worker')
    .description('render pages for the crawls that run with --redis')
    .addOption(new Option('--redis <url>', 'the Redis that the crawls use').env('DOWSER_REDIS').makeOptionMandatory())
    .option('--concurrency <n>', 'pages at once, over all crawls (default: from cores and memory)')
    .option('--browser <path>', 'the Chromium to run; also DOWSER_BROWSER')
    .option('--name <name>', 'what "status" calls this worker (default: host name and process id)')
    .action(worker);
}
