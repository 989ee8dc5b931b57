/** From a saved page to Markdown. */
import { Defuddle } from 'defuddle/node';
import { findOne, textContent } from 'domutils';
import { parseHTML } from 'linkedom';
import { serialize } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { readHtml } from '../../extract/content.js';
import { parseHtml } from '../../extract/parse.js';
import { lettersOf, losesText } from './losses.js';
import { tidyBody } from './tidy.js';

export interface PageToConvert {
  readonly html: string;
  readonly url: string;
  readonly title: string;
  readonly mainText: string;
}

type Options = NonNullable<Parameters<typeof Defuddle>[2]>;

/** With `useAsync`, Defuddle may call outside services. Hidden parts are closed tabs and folds, which are content. */
const FINDING: Options = { useAsync: false, separateMarkdown: true, removeHiddenElements: false };
const KEEPING_ALL: Options = {
  ...FINDING,
  contentSelector: 'body',
  removeExactSelectors: false,
  removePartialSelectors: false,
  removeLowScoring: false,
  removeContentPatterns: false,
};

const escapeInline = (text: string): string => text.replace(/[\\`*_[\]<>&|~]/g, '\\$&');

/** Plain text as Markdown that shows the same text, a paragraph a line. */
export const escapeMarkdown = (text: string): string =>
  escapeInline(text)
    .replace(/^[ \t]*(\d*)([#+=-]|(?<=\d)[.)])/gm, '$1\\$2')
    .replace(/\s*\n\s*/g, '\n\n');

async function convert(bodyHtml: string, url: string, options: Options): Promise<{ markdown: string; text: string }> {
  const { document } = parseHTML(`<!doctype html><html><head></head><body>${bodyHtml}</body></html>`);
  const { content, contentMarkdown = '' } = await Defuddle(document, url, options);
  return { markdown: contentMarkdown, text: textContent(parseHtml(content)) };
}

/** The lines that the page's frames and exploring added, which its HTML does not hold. */
function addedLines({ html, url, mainText }: PageToConvert): string[] {
  const own = new Set(readHtml({ html, url, encoding: 'utf-8' }).content.text.split('\n'));
  return mainText.split('\n').filter((line) => !own.has(line));
}

export async function markdownOf(page: PageToConvert): Promise<string> {
  const body = tidyBody(parseHtml(page.html), page.url);
  const bodyHtml = serialize(body, { treeAdapter: adapter });
  let converted = await convert(bodyHtml, page.url, FINDING);
  if (losesText(body, converted.text)) converted = await convert(bodyHtml, page.url, KEEPING_ALL);
  const h1 = findOne(({ name }) => name === 'h1', body.children);
  const heading =
    (h1 &&
      textContent(h1)
        .replace(/\s+/g, ' ')
        .replace(/[¶#]\s*$/, '')
        .trim()) ||
    page.title;
  const [first = '', ...rest] = converted.markdown.split('\n');
  const repeatsHeading = first.startsWith('#') && lettersOf(first.replace(/\]\(.*\)/, '')) === lettersOf(heading);
  const markdown = (repeatsHeading ? rest : [first, ...rest]).join('\n').trim();
  const parts = [heading && `# ${escapeInline(heading)}`, markdown, escapeMarkdown(addedLines(page).join('\n'))];
  return parts.filter(Boolean).join('\n\n');
}
