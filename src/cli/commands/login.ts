import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import { parseOptions } from '../../config/options.js';
import { addFlags, flagOf, typedOptions } from '../flags.js';
import { quoted, say } from '../terminal.js';

const FLAGS = ['browser', 'userAgent', 'locale', 'proxy', 'caFile', 'insecure'];

function enterIsPressed(): Promise<unknown> {
  say('Sign in, then close the window or press Enter here.');
  return once(process.stdin, 'data');
}

async function login(url: string, { session: file }: { session: string }, command: Command): Promise<void> {
  const [{ identityOf }, { signInByHand }] = await Promise.all([
    import('../../crawl/identity.js'),
    import('../../fetch/browser/sign-in.js'),
  ]);
  // A file that exists is added to, so that one session can hold several sites.
  const given = { ...typedOptions(command), seeds: [url], session: existsSync(file) ? file : undefined };
  const options = parseOptions(given, flagOf);
  const [start = url] = options.seeds;
  mkdirSync(dirname(file), { recursive: true });
  const signingIn = signInByHand(start, {
    ...identityOf(options, []),
    browser: options.browser,
    whenShown: enterIsPressed,
  });
  const session = await signingIn.finally(() => process.stdin.destroy());
  writeFileSync(file, `${JSON.stringify(session, null, 2)}\n`, { mode: 0o600 });
  say(`Saved. Keep the file private, and crawl with: dowser crawl ${quoted(start)} --session ${quoted(file)}`);
}

export function addLoginCommand(program: Command): void {
  const command = program
    .command('login')
    .description('sign in by hand in a window, and save the session')
    .argument('<url>', 'where to sign in')
    .requiredOption('--session <file>', 'where the session goes')
    .action(login);
  addFlags(command, ({ key }) => FLAGS.includes(key));
}
