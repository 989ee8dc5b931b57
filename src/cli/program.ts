/** The command's shape. Each action imports what it needs as it runs, so that `--help` and `status` start quickly. */
import { Command } from 'commander';
import { VERSION } from '../version.js';
import { addClusterCommands } from './commands/cluster.js';
import { addCrawlCommands } from './commands/crawling.js';
import { addDashboardCommands } from './commands/dashboard.js';
import { addLoginCommand } from './commands/login.js';
import { addMachineCommands } from './commands/machine.js';
import { addMcpCommand } from './commands/mcp.js';
import { addReadingCommands } from './commands/reading.js';
import { addExamples } from './examples.js';

export function buildProgram(): Command {
  const program = new Command('dowser')
    .description('A rendering, best-first web crawler')
    .version(VERSION)
    .exitOverride()
    .showHelpAfterError('Add --help to see the options.');
  addCrawlCommands(program);
  addReadingCommands(program);
  addLoginCommand(program);
  addDashboardCommands(program);
  addMcpCommand(program);
  addClusterCommands(program);
  addMachineCommands(program);
  addExamples(program);
  return program;
}
