import type { Command } from 'commander';
import { count } from '../../config/values.js';
import type { McpOptions } from '../../mcp/server.js';
import { checked } from '../reading/stored.js';
import { stopOnSignals } from '../signals.js';
import { say } from '../terminal.js';

async function mcp(options: McpOptions): Promise<void> {
  const { serveMcp } = await import('../../mcp/server.js');
  const server = serveMcp(options, say);
  await new Promise<void>((resolve) => {
    stopOnSignals(resolve);
    process.stdin.once('end', resolve).once('close', resolve);
  });
  await server.close();
}

export function addMcpCommand(program: Command): void {
  program
    .command('mcp')
    .description('serve an agent over the Model Context Protocol, on standard input and output')
    .option('--storage <dir>', 'the folder that holds the crawls', 'storage')
    .option('--max-running <n>', 'crawls at once; the rest wait in a queue', checked(count(1)), 2)
    .option('--allow-private', 'let the agent reach private and loopback addresses')
    .option('--ignore-robots', 'disregard robots.txt, meta robots and X-Robots-Tag')
    .option(
      '--proxy <url>',
      'send all traffic through this proxy; "env" takes HTTP_PROXY, HTTPS_PROXY and NO_PROXY',
      (url: string, earlier: string[] = []) => [...earlier, url],
    )
    .option('--ca-file <file>', 'trust these certificates too')
    .action(mcp);
}
