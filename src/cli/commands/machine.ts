import type { Command } from 'commander';
import { print, say } from '../terminal.js';

interface BrowserFlag {
  readonly browser?: string;
}

async function setup({ browser }: BrowserFlag): Promise<void> {
  const { ensureBrowser } = await import('../../fetch/browser/install.js');
  say(`The browser is ${await ensureBrowser(browser, say)}`);
}

async function doctor({ browser }: BrowserFlag): Promise<void> {
  const { examine } = await import('../../fetch/browser/doctor.js');
  const findings = await examine(browser);
  for (const { level, subject, text } of findings) print(`${level.padEnd(8)}${subject.padEnd(10)}${text}`);
  if (findings.some(({ level }) => level === 'problem')) process.exitCode = 1;
}

export function addMachineCommands(program: Command): void {
  const browserFlag = ['--browser <path>', 'the Chromium to use; also DOWSER_BROWSER'] as const;
  program
    .command('setup')
    .description('install a browser, if none is found')
    .option(...browserFlag)
    .action(setup);
  program
    .command('doctor')
    .description('render a page and open a database, and report on the sandbox, fonts and disk')
    .option(...browserFlag)
    .action(doctor);
}
