/** Makes a document ready to be read, and says what its HTML does not. */
import { LIMITS } from '../../../limits.js';
import { noteAll } from './notes.js';
import { elementsIn, startOfText } from './tree.js';
import { noteStylesOf } from './visibility.js';

export interface Description {
  readonly url: string;
  readonly baseUrl: string;
  readonly encoding: string;
  readonly elements: number;
  readonly chars: number;
  /** It has no text, no link and no frame. */
  readonly isEmpty: boolean;
  /** It is shown, and is larger than a button or a tracking pixel. */
  readonly isRoomy: boolean;
}

const ROOMY_PX = 100;

function isEmpty({ body }: Document): boolean {
  if (!body) return true;
  if (startOfText(body, 1) || body.querySelector('a[href], area[href], iframe, frame, form')) return false;
  return !elementsIn(body).some(({ shadowRoot }) => shadowRoot);
}

export function describe(): Description {
  const { documentElement: root, baseURI: baseUrl, characterSet: encoding } = document;
  const elements = document.getElementsByTagName('*').length;
  if (root && elements <= LIMITS.domElements) {
    noteAll(root);
    noteStylesOf(root);
  }
  const chars = root?.outerHTML.length ?? 0;
  const isRoomy = window === top || Math.min(innerWidth, innerHeight) >= ROOMY_PX;
  return { url: location.href, baseUrl, encoding, elements, chars, isEmpty: isEmpty(document), isRoomy };
}
