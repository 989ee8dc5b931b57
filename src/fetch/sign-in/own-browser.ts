/** For `--render never`: a browser that runs for one sign-in alone. */
import type { Account } from '../../config/credentials.js';
import type { Capture, Visit } from '../../model.js';
import { visitAll } from '../browser-pool.js';
import type { Machine, RenderSettings } from '../settings.js';
import type { SessionVisit } from './visits.js';

export async function signInOnce(account: Account, settings: RenderSettings, machine: Machine): Promise<Capture> {
  const waiting: SessionVisit[] = [{ id: -1, url: account.url, fullLoad: true, account }];
  let result: Capture | undefined;
  let changed = (): void => {};
  const source = {
    take: (): Visit | undefined => waiting.pop(),
    started(): void {},
    async settle(_visit: Visit, capture: Capture): Promise<void> {
      result = capture;
      changed();
    },
    done: (): boolean => result !== undefined,
    onChange(listener: () => void): void {
      changed = listener;
    },
  };
  await visitAll(source, settings, { ...machine, concurrency: 1 });
  return result ?? { kind: 'failure', fetchedBy: 'browser', reason: 'crash', message: 'the crawl was stopped' };
}
