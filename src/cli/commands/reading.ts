import type { Command } from 'commander';
import { addExplainCommand } from '../reading/explain.js';
import { addExportCommand } from '../reading/export.js';
import { addGetCommand } from '../reading/get.js';
import { addProblemsCommand } from '../reading/problems.js';
import { addRecrawlCommands } from '../reading/recrawl.js';
import { addSearchCommand } from '../reading/search.js';
import { addShotCommand } from '../reading/shot.js';
import { addStatusCommand } from '../reading/status.js';
import { addSuggestCommand } from '../reading/suggest.js';

export function addReadingCommands(program: Command): void {
  addStatusCommand(program);
  addExportCommand(program);
  addSearchCommand(program);
  addExplainCommand(program);
  addProblemsCommand(program);
  addGetCommand(program);
  addSuggestCommand(program);
  addShotCommand(program);
  addRecrawlCommands(program);
}
