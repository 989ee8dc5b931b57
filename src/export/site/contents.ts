/** The list of all that an offline copy holds, since a menu that needs a script does not open in it. Pure. */
import { unescape as unescapeUrl } from 'node:querystring';
import { escapeHtml } from '../static/tree.js';

export interface Listed {
  readonly url: string;
  readonly name?: string;
  readonly path: string;
  readonly exploredPath?: string;
}

const link = (path: string, text: string): string => `<a href="${escapeHtml(encodeURI(path))}">${escapeHtml(text)}</a>`;

function item({ url, name, path, exploredPath }: Listed): string {
  const explored = exploredPath ? ` · ${link(exploredPath, 'with what scrolling and clicking showed')}` : '';
  return `<li>${link(path, name || unescapeUrl(url))}${explored}<br><small>${escapeHtml(unescapeUrl(url))}</small></li>`;
}

export const contentsPage = (pages: readonly Listed[]): string => `<!DOCTYPE html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Contents</title>
<style>body { font: 16px/1.5 system-ui, sans-serif; max-width: 50em; margin: 2em auto; padding: 0 1em }
li { margin: 0.5em 0; overflow-wrap: anywhere } small { color: #555 }</style>
<h1>Contents</h1>
<ol>
${pages.map(item).join('\n')}
</ol>
`;
