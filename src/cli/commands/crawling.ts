import type { Command } from 'commander';
import type { ResumeOptions } from '../../crawl/start.js';
import { attend } from '../attend.js';
import { addFlags, flagOf, typedOptions } from '../flags.js';

async function crawl(urls: string[], { config }: { config?: string }, command: Command): Promise<void> {
  const [{ readConfigFile }, { startCrawl }] = await Promise.all([
    import('../../config/files.js'),
    import('../../crawl/start.js'),
  ]);
  const fromFile = config ? readConfigFile(config) : {};
  const typed = { ...typedOptions(command), ...(urls.length > 0 && { seeds: urls }) };
  const label = (key: string): string => (key in fromFile && !(key in typed) ? `${key} in ${config}` : flagOf(key));
  await attend(startCrawl({ ...fromFile, ...typed }, { label }));
}

async function resume(dir: string, { retryFailed, withoutHooks }: ResumeOptions, command: Command): Promise<void> {
  const { resumeCrawl } = await import('../../crawl/start.js');
  await attend(resumeCrawl(dir, { ...typedOptions(command), retryFailed, withoutHooks }, { label: flagOf }));
}

export function addCrawlCommands(program: Command): void {
  const crawlCommand = program
    .command('crawl')
    .description('run a new crawl')
    .argument('[url...]', 'where to start')
    .option('--config <file>', 'options in JSON or YAML; flags beat the file')
    .action(crawl);
  addFlags(crawlCommand);
  const resumeCommand = program
    .command('resume')
    .description('go on with a crawl, with its stored options')
    .argument('<dir>', "the crawl's folder")
    .option('--retry-failed', 'give failed URLs another go')
    .option('--without-hooks', 'go on without the hooks that a program gave the crawl')
    .action(resume);
  addFlags(resumeCommand, ({ resumable }) => resumable === true);
}
