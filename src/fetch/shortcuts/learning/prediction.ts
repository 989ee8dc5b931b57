/** A server's page with what the browser is known to do to it. Pure, but for the tree that it is given. */

import type { Element } from 'domhandler';
import type { Extraction } from '../../../config/extraction.js';
import { type Reading, readDocument, type Source } from '../../../extract/content.js';
import type { Content } from '../../../model.js';
import type { Additions } from './additions.js';
import type { Displays } from './displays.js';
import { htmlOf } from './fragments.js';

export interface Prediction {
  readonly html: string;
  readonly content: Content;
  readonly hasAdditions: boolean;
}

export const bodyOf = ({ elements }: Pick<Reading, 'elements'>): Element =>
  elements.find(({ name }) => name === 'body') ?? (elements[0] as Element);

/** Gives nothing where it is in doubt. */
export function predict(
  source: Source,
  raw: Reading,
  { additions, displays, extraction }: { additions: Additions; displays: Displays; extraction: Extraction },
): Prediction | undefined {
  const added = additions.applyTo(raw.elements);
  if (added === undefined) return undefined;
  const noted = displays.applyTo(bodyOf(raw));
  if (!added && !noted) return { html: source.html, content: raw.content, hasAdditions: false };
  const { content } = readDocument(raw.document, source, extraction);
  return { html: htmlOf(raw.document), content, hasAdditions: added > 0 };
}
