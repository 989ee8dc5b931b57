import { type Command, Option } from 'commander';
import type { DashboardFlags } from '../../dashboard/server.js';
import { stopOnSignals } from '../signals.js';
import { say } from '../terminal.js';

async function ui(flags: DashboardFlags): Promise<void> {
  const { startDashboard } = await import('../../dashboard/server.js');
  const dashboard = await startDashboard(flags, say);
  const interrupted = new Promise<void>((resolve) => stopOnSignals(resolve));
  say(`The dashboard is at ${dashboard.url}`);
  if (dashboard.urlWithToken) say(`As another user, or if it asks for a token, open ${dashboard.urlWithToken}`);
  await interrupted;
  say('Stopping. Unfinished crawls go on when the dashboard is started again.');
  await dashboard.close();
}

export function addDashboardCommands(program: Command): void {
  program
    .command('ui')
    .description('start, watch and debug crawls in a web page')
    .option('--storage <dir>', 'the folder that holds the crawls', 'storage')
    .option('--port <n>', 'the port to listen on; 0 takes a free one', '4680')
    .option('--max-running <n>', 'crawls at once; the rest wait in a queue', '2')
    .option('--host <address>', 'the address to listen on; any but loopback needs --token', '127.0.0.1')
    .addOption(new Option('--token <secret>', 'what every visitor and script must give').env('DOWSER_TOKEN'))
    .action(ui);
}
