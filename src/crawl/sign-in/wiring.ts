/** Puts `--sign-in` between a run's scheduler and its renderer. */
import { systemClock } from '../../clock.js';
import { accountOf } from '../../config/credentials.js';
import type { Options } from '../../config/options.js';
import type { Notice, VisitSource } from '../../model.js';
import type { HttpClient } from '../../net/http-client.js';
import { placeOf } from '../../urls/places.js';
import { valuesStoredIn } from '../../verdicts/session-start.js';
import type { WiredRun } from '../wiring.js';
import { SignedInSource } from './signed-in-source.js';

export interface SignInWiring {
  readonly options: Options;
  /** It reads the sitemaps, which may be for members too. */
  readonly client: HttpClient;
  readonly stop: AbortController;
  notice(notice: Notice): void;
}

export function signedIn(
  { scheduler, frontier, pipeline, admission }: WiredRun,
  { options, client, stop, notice }: SignInWiring,
): VisitSource {
  const account = accountOf(options);
  if (!account) return scheduler;
  const reserveTurn = (url: string): number => frontier.reserveTurn(new URL(url).host);
  return new SignedInSource(scheduler, {
    account,
    retries: options.retries,
    hasSession: client.identity.session !== undefined,
    turn: (url) => systemClock.sleep(reserveTurn(url), stop.signal),
    signedIn({ session, to, status }): void {
      if (stop.signal.aborted) return;
      client.cookies.reset(session.state.cookies);
      admission.session.noteStored(valuesStoredIn(session.state));
      // The next page keeps its distance from the sign-in's last.
      reserveTurn(account.url);
      // A form need not link to what lies behind it.
      const startsAtForm = options.seeds.some((seed) => placeOf(seed) === placeOf(account.url));
      if (startsAtForm && status < 300) pipeline.discovery.addSeeds([to]);
    },
    notice,
    failed: (error) => stop.abort(error),
  });
}
