/** What a person writes in. Exploring presses nothing beside it, and takes back what a press has typed. */
import { parentOf } from '../tree.js';
import { finderOf } from './view.js';

type Field = HTMLInputElement | HTMLTextAreaElement;

const EDITOR = 'textarea:read-write, [contenteditable]:read-write';
const WORDS_OF_TOOLS = `${EDITOR}, button, a, label, select, script, style, [role=button], [role^=menu], [role=tab]`;
/** An editor comes with a hint or two. A box with more words than this holds the page's content as well. */
const MAX_HINT_CHARS = 200;

const writablesIn = finderOf((element) => element.matches(`${EDITOR}, input:read-write`));
let isWatching = false;
let valuesBefore = new Map<Field, string>();

function holdsContent(box: Element): boolean {
  if (box.matches('body, main, article, [role=main]') || box.querySelector('h1, h2')) return true;
  const isText = (node: Node): number => {
    if (!(node instanceof Element)) return NodeFilter.FILTER_ACCEPT;
    return node.matches(WORDS_OF_TOOLS) || !node.checkVisibility() ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
  };
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, isText);
  let chars = 0;
  while (chars <= MAX_HINT_CHARS && walker.nextNode()) chars += (walker.currentNode as Text).data.trim().length;
  return chars > MAX_HINT_CHARS;
}

/** The box around each editor on show, with its toolbar and its buttons. */
export function editorsIn(root: Element): Set<Element> {
  const boxes = new Set<Element>();
  for (let box of writablesIn(root).filter((each) => each.matches(EDITOR) && each.checkVisibility())) {
    for (let outer = parentOf(box); outer && !box.matches('form') && !holdsContent(outer); outer = parentOf(box))
      box = outer;
    boxes.add(box);
  }
  return boxes;
}

/** Notes what the fields hold before a press that has no reason to change them, or nothing before any other. */
export function watchFields(isWanted: boolean): void {
  const fields = isWanted ? writablesIn(document.body).filter((each): each is Field => 'value' in each) : [];
  isWatching = isWanted;
  valuesBefore = new Map(fields.map((field) => [field, field.value]));
}

/** Puts back what the fields held. Tells whether the press wrote in an editor. `changed` are the parts that it drew. */
export function undoTyping(changed: readonly Element[]): boolean {
  const typedInto = [...valuesBefore].filter(([field, value]) => field.value !== value);
  for (const [field, value] of typedInto) field.value = value;
  const isInEditor = (part: Element): boolean => part instanceof HTMLElement && part.isContentEditable;
  const hasWritten = typedInto.some(([field]) => field.matches(EDITOR)) || (isWatching && changed.some(isInEditor));
  watchFields(false);
  return hasWritten;
}
