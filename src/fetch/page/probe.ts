/** Runs in the page's own world, before its scripts. */
import { ANSWER, ASK, HELLO, type ProbeCalls } from './channel.js';
import { seal } from './probe/block-writes.js';
import { announce, interests, watchListeners } from './probe/listeners.js';
import { watchMessages } from './probe/messages.js';
import { heedBackground, holding, markBackground, renew } from './probe/pending-work.js';
import { openShadowRoots } from './probe/shadow-roots.js';
import { restart, still, watchTimers } from './probe/timers.js';
import { disableUnloadHandlers } from './probe/unload-handlers.js';
import { listen } from './probe/wrap.js';

const calls: ProbeCalls = { announce, holding, heedBackground, markBackground, interests, renew, restart, seal, still };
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
watchTimers();
watchMessages();
openShadowRoots();
watchListeners();
disableUnloadHandlers();
