/** Runs in the page's own world, before its scripts. */
import { ANSWER, ASK, HELLO, type ProbeCalls } from './channel.js';
import { blockWrites, takeTriedToStore } from './probe/block-writes.js';
import { replaceClocks } from './probe/clock.js';
import { hurryIdleCallbacks, watchIdleCallbacks } from './probe/idle-callbacks.js';
import { announce, listeners, watchListeners } from './probe/listeners.js';
import { watchMessages } from './probe/messages.js';
import { markBackground, pendingWork, resetRounds, waitForBackground } from './probe/pending-work.js';
import { openShadowRoots } from './probe/shadow-roots.js';
import { idleMs, restart, skipIdleTime, stopTimers, watchTimers } from './probe/timers.js';
import { disableUnloadHandlers } from './probe/unload-handlers.js';
import { listen } from './probe/wrap.js';

const calls: ProbeCalls = {
  announce,
  pendingWork,
  waitForBackground,
  markBackground,
  listeners,
  resetRounds,
  restart,
  idleMs,
  skipIdleTime,
  blockWrites,
  takeTriedToStore,
  hurryIdleCallbacks,
  stopTimers,
};
const { CustomEvent: NativeEvent, Reflect: reflect } = globalThis;
const { dispatchEvent: dispatch } = EventTarget.prototype;

function serve({ relatedTarget: channel }: MouseEvent): void {
  if (!channel) return;
  listen(channel, ASK, (event) => {
    const [name, ...args] = (event as CustomEvent<[keyof ProbeCalls, ...unknown[]]>).detail;
    dispatch.call(channel, new NativeEvent(ANSWER, { detail: reflect.apply(calls[name], undefined, args) }));
  });
}

listen(window, HELLO, (event) => serve(event as MouseEvent), { once: true });
watchIdleCallbacks();
replaceClocks();
watchTimers();
watchMessages();
openShadowRoots();
watchListeners();
disableUnloadHandlers();
