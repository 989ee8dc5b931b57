/** A crawl's credentials are kept in its owner's home, so that the folder can be shared and still be resumed. */
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

function pathOf(crawlId: string): string {
  const home = process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state');
  return join(home, 'dowser', 'secrets', `${crawlId.replace(/[^\w-]/g, '')}.json`);
}

export function saveSecrets(crawlId: string, secrets: Record<string, unknown>): void {
  mkdirSync(dirname(pathOf(crawlId)), { recursive: true, mode: 0o700 });
  writeFileSync(pathOf(crawlId), JSON.stringify(secrets), { mode: 0o600 });
}

export function loadSecrets(crawlId: string): Record<string, unknown> | undefined {
  return existsSync(pathOf(crawlId)) ? JSON.parse(readFileSync(pathOf(crawlId), 'utf8')) : undefined;
}

export const deleteSecrets = (crawlId: string): void => rmSync(pathOf(crawlId), { force: true });
