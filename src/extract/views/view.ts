/** A view is a page's whole document at one moment. Views share the subtrees that did not change between them. Pure. */
import { hash } from 'node:crypto';
import { maskRelativeTimes } from '../../text/relative-times.js';
import { NOTES, UNSEEN } from '../notes.js';

export interface ViewNode {
  /** A tag's name, or `#text`. */
  readonly name: string;
  readonly attribs: Readonly<Record<string, string>>;
  readonly children: readonly ViewNode[];
  /** A text node's text. */
  readonly data: string;
  /** Equal for subtrees that show the same words, links and images, whatever their styling. Empty if they show none. */
  readonly key: string;
  /** What the element itself adds to the key: a link's address, an image, a frame or a control's value. */
  readonly mark: string;
  /** The length of its text, and the number of runs of text that make it up. */
  readonly chars: number;
  readonly runs: number;
}

const UNHASHED_CHARS = 28;
/** A longer text is prose, and no line that says when. */
const STAMP_CHARS = 80;
/** Alone in a text, these show which entry is chosen or open. An entry is the same entry when they move or turn. */
const STATE_SIGN = /^[•▲▴▶▸►▼▾◀◂◄]$/;

const keyOf = (text: string): string => (text.length > UNHASHED_CHARS ? hash('sha1', text, 'base64') : text);

export const textIn = ({ data, children, key }: ViewNode): string =>
  key ? data + children.map(textIn).join('') : data;

export function viewText(data: string): ViewNode {
  const words = data.replace(/\s+/g, ' ').trim().replace(STATE_SIGN, '');
  const runs = words ? 1 : 0;
  // A time is the same time after it has aged.
  const key = keyOf(words.length <= STAMP_CHARS ? maskRelativeTimes(words) : words);
  return { name: '#text', attribs: {}, children: [], data, key, mark: '', chars: words.length, runs };
}

function markOf(name: string, attribs: ViewNode['attribs']): string {
  // A tab's label is the same label once it has ceased to be a link to a script.
  if (name === 'a' || name === 'area') return (attribs.href ?? '').replace(/^\s*javascript:.*/is, '');
  if (name === 'img') return (attribs['data-src'] ?? attribs.src ?? '').replace(/^data:.*/s, '');
  if (name === 'textarea') return attribs[NOTES.value] ?? '';
  const isTyped = name === 'input' && !/^(hidden|password|checkbox|radio)$/i.test(attribs.type ?? '');
  return (isTyped ? (attribs[NOTES.value] ?? attribs.value) : attribs[NOTES.frame]) ?? '';
}

export function viewElement(name: string, attribs: ViewNode['attribs'], children: readonly ViewNode[]): ViewNode {
  const node = { name, attribs, children, data: '', key: '', mark: '', chars: 0, runs: 0 };
  const isShadowRoot = name === 'template' && 'shadowrootmode' in attribs;
  if (name === 'head' || (UNSEEN.has(name) && !isShadowRoot)) return node;
  node.mark = markOf(name, attribs);
  const keys = node.mark ? [`@${node.mark}`] : [];
  for (const child of children) {
    if (child.key) keys.push(child.key);
    node.chars += child.chars;
    node.runs += child.runs;
  }
  if (attribs.datetime && !/^(ins|del)$/.test(name)) return { ...node, key: keyOf(`@${attribs.datetime}`) };
  // Code is the same code after it has been highlighted.
  const isCode = name === 'pre' && node.chars > 0;
  node.key = keyOf(isCode ? children.map(textIn).join('').replace(/\s+/g, '') : keys.join('\n'));
  return node;
}

/** Alike for elements that one piece of a template made. */
export const kindOf = ({ name, attribs }: ViewNode): string =>
  `${name}.${(attribs.class?.trim().split(/\s/, 1)[0] ?? '').replace(/\d+/g, '0')}`;
