/** What a full load tells about the shortcuts. */
import type { Reading } from '../../content/page.js';
import type { Content, PageCapture } from '../../model.js';
import type { Answer } from '../tab/answers.js';

export interface Evidence extends Pick<PageCapture, 'unopenedLinks'> {
  /** The address that was asked for. */
  readonly url: string;
  /** The HTML as the server sent it. */
  readonly original: string;
  readonly encoding: string;
  /** The page before it was explored. */
  readonly first: Reading;
  readonly explored: Content;
  readonly answers: readonly Answer[];
  /** Gives nothing if the browser no longer has it. */
  bodyOf(answer: Answer): Promise<string | undefined>;
  /** It was cut short, or one of its own requests failed. */
  readonly isPartial: boolean;
}
