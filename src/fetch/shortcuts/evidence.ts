/** What a full load tells about the shortcuts. */
import { isDeepStrictEqual } from 'node:util';
import type { Content, PageCapture } from '../../model.js';
import type { PageSnapshot } from '../load/page-snapshot.js';

export interface Evidence {
  /** The address that was asked for. */
  readonly url: string;
  /** The page before it was explored. */
  readonly first: PageSnapshot;
  readonly page: PageCapture;
  /** The HTML as the server sent it. */
  readonly original: string;
  /** What its scripts fetched that may have held content. */
  readonly dataRequests: readonly string[];
}

/** Scripts often add an icon or a field that changes nothing in a record. */
const recorded = ({ hasMedia: _, hasPasswordField: __, ...rest }: Content): object => rest;

/** The same text, links and metadata. */
export const isSameContent = (a: Content, b: Content): boolean => isDeepStrictEqual(recorded(a), recorded(b));
