/**
 * Looks up names as the system does. Node makes only two such lookups at a time, and one for a name whose servers are
 * dead lasts many seconds, so names wait in line for one of the two. The other is for a name that DNS has just answered for.
 */
import type { LookupAddress } from 'node:dns';
import { lookup, Resolver } from 'node:dns/promises';
import { isIP } from 'node:net';
import pLimit from 'p-limit';

const inLine = pLimit(1);
const underWay = new Map<string, Promise<LookupAddress[]>>();

function lookUpOnce(name: string): Promise<LookupAddress[]> {
  const looking = underWay.get(name) ?? lookup(name, { all: true }).finally(() => underWay.delete(name));
  underWay.set(name, looking);
  return looking;
}

/** With `signal` aborted, a name that still waits is not looked up, and so does not keep the process alive. */
export function lookUp(name: string, signal?: AbortSignal): Promise<LookupAddress[]> {
  if (isIP(name)) return Promise.resolve([{ address: name, family: isIP(name) }]);
  const known = underWay.get(name);
  if (known) return known;
  return new Promise((resolve, reject) => {
    const dns = inLine.activeCount + inLine.pendingCount ? new Resolver() : undefined;
    let hasBegun = false;
    const begin = async (): Promise<void> => {
      if (hasBegun) return;
      hasBegun = true;
      signal?.removeEventListener('abort', begin);
      dns?.cancel();
      await (signal?.aborted ? reject(signal.reason) : lookUpOnce(name).then(resolve, reject));
    };
    signal?.addEventListener('abort', begin);
    // "No such name" is an answer too: the name may well be in the hosts file.
    dns?.resolve4(name).then(begin, ({ code }: NodeJS.ErrnoException) => (code === 'ETIMEOUT' ? undefined : begin()));
    void inLine(begin);
  });
}
