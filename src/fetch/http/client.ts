import { HttpClient } from '../../net/http-client.js';
import type { Identity } from '../../net/identity.js';
import type { Machine } from '../settings.js';

/** A client that opens what a browser opens. The browser is loaded only for a server that Node cannot read. */
export const clientWithFallback = (
  identity: Identity,
  machine: Pick<Machine, 'browser' | 'resolver' | 'onNoSandbox'>,
): HttpClient =>
  new HttpClient(identity, machine.resolver, async (client) => {
    const { BrowserClient } = await import('../browser/browser-client.js');
    return new BrowserClient(client, machine);
  });
