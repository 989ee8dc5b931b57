/** The presses that made a page what it is, so that they can be made again once a router has drawn it afresh. Pure. */
import type { Control } from '../page/agent/explore/controls.js';

interface Step {
  /** The control's key in the plan, which outlasts its element. */
  readonly key: string;
  readonly control: Control;
  /** The number of the survey that showed what it brought. */
  readonly survey: number;
}

export const turnsPages = ({ role }: Control): boolean => role === 'page' || role === 'onward';
/** It turns, switches or extends the view. Other controls only open something. */
const isLasting = (control: Control): boolean => turnsPages(control) || control.role === 'switch';

export class ClickHistory {
  readonly #steps: Step[] = [];
  #lost?: { readonly key: string; steps: readonly Step[] };

  note(step: Step): void {
    const { role, kind } = step.control;
    // Another tab puts aside what was done under the one before.
    const sibling = role === 'switch' ? this.#steps.findIndex(({ control }) => control.kind === kind) : -1;
    if (sibling >= 0) this.#steps.length = sibling;
    this.#steps.push(step);
  }

  /** The control `key`, which was first seen in survey `born`, led to another page and back. */
  noteReturn(key: string, born: number): void {
    this.#lost = { key, steps: this.#steps.filter(({ control, survey }) => isLasting(control) || survey === born) };
  }

  /** The next control to press again, until the one that led away is back on the page. */
  stepBack(controls: ReadonlyMap<string, Control>): Control | undefined {
    const lost = this.#lost;
    const isThere = ({ key }: Pick<Step, 'key'>): boolean => controls.get(key)?.isHidden === false;
    let at = lost && !isThere(lost) ? lost.steps.findIndex(isThere) : -1;
    if (!lost || at < 0) {
      this.#lost = undefined;
      return undefined;
    }
    // A page's number saves turning the pages before it.
    for (let next = at; lost.steps[next] && turnsPages((lost.steps[next] as Step).control); next++) {
      const step = lost.steps[next] as Step;
      if (step.control.role === 'page' && isThere(step)) at = next;
    }
    const { key } = lost.steps[at] as Step;
    lost.steps = lost.steps.slice(at + 1);
    return controls.get(key);
  }
}
