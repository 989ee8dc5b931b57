import type { Command } from 'commander';
import type { BrokenLink } from '../../store/link-graph.js';
import { hostLines, summaryLines } from '../summary.js';
import { number, print } from '../terminal.js';
import { printJson, storedCommand, withCrawl } from './stored.js';

interface Flags {
  readonly json?: boolean;
  readonly broken?: boolean;
}

const SHOWN = { links: 20, pages: 3 };

function brokenLines({ url, reason, message, inlinks, linkedFrom }: BrokenLink): string[] {
  const more = inlinks - linkedFrom.length;
  return [
    `  ${url} (${message ?? reason})`,
    ...linkedFrom.map((page) => `    on ${page.url}${page.text && ` as "${page.text}"`}`),
    ...(more ? [`    and on ${number(more)} more`] : []),
  ];
}

function status(dir: string, { json, broken }: Flags): Promise<void> {
  return withCrawl(dir, (crawl) => {
    const brokenLinks = crawl.brokenLinks(broken ? Number.POSITIVE_INFINITY : json ? undefined : SHOWN.pages);
    if (broken) {
      for (const link of brokenLinks) json ? printJson(link) : print(brokenLines(link).join('\n'));
      return;
    }
    const found = crawl.status();
    if (json) return printJson({ ...found, brokenLinks });
    print([...summaryLines(found), 'Hosts:', ...hostLines(found)].join('\n'));
    if (brokenLinks.length)
      print(['Broken links:', ...brokenLinks.slice(0, SHOWN.links).flatMap(brokenLines)].join('\n'));
    if (brokenLinks.length > SHOWN.links)
      print(`  and ${number(brokenLinks.length - SHOWN.links)} more; --broken lists them all`);
  });
}

export function addStatusCommand(program: Command): void {
  storedCommand(program, 'status', 'count a crawl by state, reason and host, even while it runs')
    .option('--broken', 'list only the broken links, with every page that holds them')
    .option('--json', 'print JSON')
    .action(status);
}
