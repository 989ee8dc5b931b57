/** Makes the crawler wait for answers that arrive by no request: from ports, workers, sockets, databases and promises. */
import { pinClock } from './clock.js';
import { waitFor } from './pending-work.js';
import { afterNew, listen, wrap } from './wrap.js';

/** How long a socket or a worker is given to say something. */
const REPLY_MS = 3000;
/** After one message, how long the next is waited for: a greeting often comes before the data. */
const FOLLOW_UP_MS = 300;
/** React renders in slices of 5 ms, one port message each, and shows nothing until the last. */
const PORT_ROUNDS = 2000;

const { then } = Promise.prototype;

function doneOn(target: EventTarget, events: readonly string[], release: () => void): void {
  for (const type of events) listen(target, type, release, { once: true });
}

function watchPeer(name: string, what: string, send?: string): void {
  const awaitReply = (peer: EventTarget, ms: number): void =>
    doneOn(peer, ['message', 'error', 'close'], waitFor(what, ms, 3));
  afterNew<EventTarget>(name, (peer) => {
    if (name !== 'Worker') pinClock();
    awaitReply(peer, REPLY_MS);
    listen(peer, 'message', () => awaitReply(peer, FOLLOW_UP_MS));
  });
  const peers = (globalThis as unknown as Record<string, { prototype: EventTarget }>)[name];
  if (!send) return;
  wrap(peers?.prototype, send, (call, args, peer) => {
    awaitReply(peer, REPLY_MS);
    return call(...args);
  });
}

function watchPromises(owner: object | undefined, names: readonly string[], what: string): void {
  for (const name of names) {
    wrap(owner, name, (call, args) => {
      const promise = call(...args);
      const release = waitFor(what, REPLY_MS, 100);
      // The page gets the chained promise, so that a rejection which it ignores is still reported.
      const rethrow = (error: unknown): never => {
        release();
        throw error;
      };
      return then.call(promise, (value) => release() ?? value, rethrow);
    });
  }
}

function watchDatabases(): void {
  const reads = ['open', 'get', 'getAll', 'getAllKeys', 'count', 'openCursor', 'put', 'add'];
  for (const { prototype } of [IDBFactory, IDBObjectStore, IDBIndex]) {
    for (const name of reads) {
      wrap<object>(prototype, name, (call, args) => {
        const request = call(...args) as IDBRequest;
        doneOn(request, ['success', 'error'], waitFor('a database', REPLY_MS, 100));
        return request;
      });
    }
  }
}

export function watchMessages(): void {
  const otherEnds = new WeakMap<MessagePort, MessagePort>();
  afterNew<MessageChannel>('MessageChannel', ({ port1, port2 }) => void otherEnds.set(port1, port2).set(port2, port1));
  wrap(MessagePort.prototype, 'postMessage', (call, args, port) => {
    const otherEnd = otherEnds.get(port);
    if (otherEnd) doneOn(otherEnd, ['message'], waitFor('a scheduled task', 1000, PORT_ROUNDS));
    return call(...args);
  });
  watchPeer('WebSocket', 'a WebSocket', 'send');
  watchPeer('Worker', 'a worker', 'postMessage');
  watchPeer('EventSource', 'an event stream');
  watchPromises(Response.prototype, ['json', 'text', 'arrayBuffer', 'blob'], 'a response to be read');
  watchPromises(Blob.prototype, ['text', 'arrayBuffer'], 'a blob to be read');
  watchPromises(WebAssembly, ['instantiate', 'instantiateStreaming', 'compile'], 'WebAssembly');
  watchPromises(globalThis.SubtleCrypto?.prototype, ['digest', 'decrypt', 'importKey', 'deriveKey'], 'a decryption');
  watchPromises(
    (globalThis as { Scheduler?: { prototype: object } }).Scheduler?.prototype,
    ['postTask', 'yield'],
    'a scheduled task',
  );
  watchDatabases();
}
