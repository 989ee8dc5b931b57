/** Does to a server's page what the browser is known to do to it. Pure, but for the tree that it is given. */
import type { Element } from 'domhandler';
import type { Reading } from '../../../content/page.js';
import type { Additions } from './additions.js';
import type { Contacts, Displays } from './displays.js';

export interface Prediction {
  /** Scripts would have added to the page. */
  readonly hasAdditions: boolean;
  readonly isChanged: boolean;
}

export const bodyOf = ({ elements }: Pick<Reading, 'elements'>): Element =>
  elements.find(({ name }) => name === 'body') ?? (elements[0] as Element);

/** Gives nothing, and changes nothing, where it is in doubt. */
export function predict(
  elements: readonly Element[],
  contacts: Contacts,
  { additions, displays }: { additions: Additions; displays: Displays },
): Prediction | undefined {
  const added = additions.applyTo(elements);
  if (added === undefined) return undefined;
  return { hasAdditions: added > 0, isChanged: displays.applyTo(contacts) + added > 0 };
}
