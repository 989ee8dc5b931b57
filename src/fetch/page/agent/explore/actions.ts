/** Presses controls with the events that a mouse would send. */
import { ask } from '../ask-probe.js';
import { forgetSize } from '../settle.js';
import { notePressed, unobserved } from './changes.js';
import { type Control, elementOf } from './controls.js';
import { watchFields } from './editors.js';
import { restoreStorage } from './local-storage.js';

const HOVER = ['pointerover', 'pointerenter', 'mouseover', 'mouseenter'];
const PRESS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'];

function send(element: Element, types: readonly string[]): void {
  for (const type of types) {
    const spreads = !type.endsWith('enter');
    const init = {
      bubbles: spreads,
      composed: spreads,
      cancelable: true,
      view: window,
      detail: 1,
      pointerType: 'mouse',
      isPrimary: true,
    };
    element.dispatchEvent(new PointerEvent(type, init));
  }
}

/** The value of a `javascript:` link would replace the page, now that the navigation which it starts is cancelled. */
function press(element: Element, types: readonly string[]): void {
  const link = element.closest('a[href^="javascript:" i]');
  const href = link?.getAttribute('href') ?? '';
  unobserved(() => link?.setAttribute('href', `${href};void 0`));
  send(element, types);
  unobserved(() => link?.setAttribute('href', href));
}

/** Unlike a mouse, this reaches a control under an overlay or in a closed menu, and needs no layout. */
export function click(controls: readonly Pick<Control, 'id' | 'role' | 'option' | 'inMenu' | 'showsMore'>[]): void {
  notePressed(
    controls.flatMap(({ id }) => elementOf(id) ?? []),
    controls[0]?.inMenu,
  );
  watchFields(controls[0]?.showsMore === false);
  forgetSize();
  ask('waitForBackground', false);
  for (const { id, role, option } of controls) {
    const element = elementOf(id);
    if (element instanceof HTMLSelectElement) {
      element.selectedIndex = option ?? element.selectedIndex;
      for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    } else if (element) press(element, role === 'hover' ? HOVER : role === 'open' ? PRESS : [...HOVER, ...PRESS]);
  }
  restoreStorage();
}
