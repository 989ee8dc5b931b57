/** Gives a browser the relay's password. Chromium takes none on its command line, which other users could read. */
import type { BrowserContext } from 'playwright';
import { type Relay, SIGN_IN_URL } from '../../net/relay/relay.js';

/** Answers the relay's challenge once. From then on Chromium sends the password unasked, for every page and worker. */
export async function signInToRelay(context: BrowserContext, { account }: Pick<Relay, 'account'>): Promise<void> {
  const page = await context.newPage();
  try {
    const cdp = await context.newCDPSession(page);
    cdp.on('Fetch.requestPaused', ({ requestId }) => {
      cdp.send('Fetch.continueRequest', { requestId }).catch(() => {});
    });
    cdp.on('Fetch.authRequired', ({ requestId }) => {
      const authChallengeResponse = { response: 'ProvideCredentials', ...account } as const;
      cdp.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }).catch(() => {});
    });
    await cdp.send('Fetch.enable', { patterns: [{ urlPattern: SIGN_IN_URL }], handleAuthRequests: true });
    // This waits for the load, since Chromium may ignore a request to close a page whose navigation has just committed.
    await page.goto(SIGN_IN_URL);
  } finally {
    await page.close();
  }
}
