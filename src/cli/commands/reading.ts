import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import { jsonLine, jsonl } from '../../export/jsonl.js';
import { STATES } from '../../model.js';
import { hostLines, summaryLines } from '../summary.js';
import { print } from '../terminal.js';

async function status(dir: string, { json }: { json?: boolean }): Promise<void> {
  const { openCrawl } = await import('../../reading/stored-crawl.js');
  const crawl = openCrawl(dir);
  const found = crawl.status();
  crawl.close();
  if (json) process.stdout.write(jsonLine(found));
  else print([...summaryLines(found), 'Hosts:', ...hostLines(found)].join('\n'));
}

async function exportCrawl(dir: string, { all }: { all?: boolean }): Promise<void> {
  const { openCrawl } = await import('../../reading/stored-crawl.js');
  const crawl = openCrawl(dir);
  await pipeline(Readable.from(jsonl(crawl.pages(all ? { states: STATES } : {}))), process.stdout, { end: false });
  crawl.close();
}

export function addReadingCommands(program: Command): void {
  program
    .command('status')
    .description('count a crawl by state, reason and host, even while it runs')
    .argument('<dir>', "the crawl's folder")
    .option('--json', 'print one JSON object')
    .action(status);
  program
    .command('export')
    .description("write a crawl's pages to standard output")
    .argument('<dir>', "the crawl's folder")
    .addOption(new Option('--format <format>', 'what to write').choices(['jsonl']).default('jsonl'))
    .option('--all', 'every known URL, not only the saved pages')
    .action(exportCrawl);
}
