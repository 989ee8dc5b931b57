#!/usr/bin/env node
import { CommanderError } from 'commander';
import { CrawlError, causeOf, UsageError } from '../errors.js';
import { buildProgram } from './program.js';
import { say } from './terminal.js';

// Playwright makes several errors for each call, in case it fails. The command shows none of their stacks.
if (!process.env.DOWSER_DEBUG) Error.stackTraceLimit = 0;

// A reader that has seen enough, such as `head`, closes the pipe. A crawl outlives the reader of its messages.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') say(`dowser: cannot write the output: ${error.message}`);
  process.exit(error.code === 'EPIPE' ? 0 : 1);
});
process.stderr.on('error', () => {});

try {
  await buildProgram().parseAsync();
} catch (error) {
  const isExpected = error instanceof UsageError || error instanceof CrawlError;
  if (!(error instanceof CommanderError)) say(`dowser: ${isExpected ? error.message : causeOf(error)}`);
  if (process.env.DOWSER_DEBUG) console.error(error);
  process.exitCode = error instanceof CommanderError ? error.exitCode && 2 : error instanceof UsageError ? 2 : 1;
}
