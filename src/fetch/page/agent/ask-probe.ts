import { ANSWER, ASK, HELLO, type ProbeCalls } from '../channel.js';

const channel = new Comment();
let answer: unknown;
channel.addEventListener(ANSWER, (event) => {
  answer = (event as CustomEvent).detail ?? undefined;
});
dispatchEvent(new MouseEvent(HELLO, { relatedTarget: channel }));

/** Events are dispatched in step, so the answer is there on return. Where scripts are off, there is none. */
export function ask<Name extends keyof ProbeCalls>(
  name: Name,
  ...args: Parameters<ProbeCalls[Name]>
): ReturnType<ProbeCalls[Name]> {
  answer = undefined;
  channel.dispatchEvent(new CustomEvent(ASK, { detail: [name, ...args] }));
  return answer as ReturnType<ProbeCalls[Name]>;
}
