/** Connects to the first of a host's addresses that answers, by RFC 8305. Node's own way ends each attempt as the next begins. */
import type { LookupAddress } from 'node:dns';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { groupBy } from '../group-by.js';

const STAGGER_MS = 250;

/** The two families take turns, starting with the one that the resolver has put first. */
function interleaved(addresses: readonly LookupAddress[]): LookupAddress[] {
  const [first = [], second = []] = groupBy(addresses, ({ family }) => family).values();
  const longer = first.length > second.length ? first : second;
  return longer.flatMap((_, at) => [first[at], second[at]].filter((each) => each !== undefined));
}

/** `open` starts one attempt. The attempts that lose are destroyed. */
export function connectToAny(addresses: readonly LookupAddress[], open: (address: string) => Socket): Promise<Socket> {
  const waiting = interleaved(addresses);
  const attempts = new Set<Socket>();
  const errors: NodeJS.ErrnoException[] = [];
  let timer: NodeJS.Timeout | undefined;
  return new Promise((resolve, reject) => {
    const tryNext = (): void => {
      clearTimeout(timer);
      const next = waiting.shift();
      if (!next) {
        // That the machine has no route for one family says less than what the other family's address answered.
        if (!attempts.size) reject(errors.find(({ code }) => !/UNREACH|NOTAVAIL/.test(code ?? '')) ?? errors[0]);
        return;
      }
      const socket = open(next.address);
      attempts.add(socket);
      timer = setTimeout(tryNext, STAGGER_MS);
      once(socket, 'connect').then(
        () => {
          clearTimeout(timer);
          waiting.length = 0;
          for (const other of attempts) if (other !== socket) other.destroy();
          resolve(socket);
        },
        (error: Error) => {
          attempts.delete(socket);
          errors.push(error);
          tryNext();
        },
      );
    };
    tryNext();
  });
}
