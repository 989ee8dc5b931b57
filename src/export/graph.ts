/** The links between the exported URLs, as DOT or as GraphML. */
import type { PageRecord } from '../model.js';
import { LinkGraph } from '../store/link-graph.js';
import type { Selection } from './selection.js';

interface Edge {
  readonly from: string;
  readonly to: string;
  readonly text: string;
}

const NODE_TYPES = { label: 'string', state: 'string', depth: 'int', score: 'double', relevance: 'double' } as const;

function attributesOf({ url, title, state, depth, score, relevance }: PageRecord): [string, string][] {
  return Object.entries({ label: title || url, state, depth, score, relevance }).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, String(value)]],
  );
}

function* nodesOf(selection: Selection): Generator<PageRecord> {
  for (const id of selection.ids()) yield selection.store.records.withoutText(id) as PageRecord;
}

/** A link to a duplicate that is not exported counts for the page that it duplicates. */
function* edgesOf({ store, options }: Selection): Generator<Edge> {
  const links = new LinkGraph(store.db);
  const isExported = store.records.tester(options);
  for (const fromId of store.records.ids(options)) {
    const seen = new Set([fromId]);
    const from = store.urls.get(fromId).url;
    for (const { id, duplicateOf, text } of links.from(fromId)) {
      const toId = [id, duplicateOf].find((each) => each && isExported(each));
      if (toId && !seen.has(toId) && seen.add(toId)) yield { from, to: store.urls.get(toId).url, text };
    }
  }
}

const plain = (text: string): string => text.replace(/[\p{Cc}\ufffe\uffff]/gu, ' ');
const dotText = (text: string): string => `"${plain(text).replace(/["\\]/g, '\\$&')}"`;
const xmlText = (text: string): string => plain(text).replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);

export function* dot(selection: Selection): Generator<string> {
  yield 'digraph crawl {\n';
  for (const node of nodesOf(selection)) {
    const attributes = attributesOf(node).map(([name, value]) => `${name}=${dotText(value)}`);
    yield `  ${dotText(node.url)} [${attributes.join(', ')}];\n`;
  }
  for (const { from, to } of edgesOf(selection)) yield `  ${dotText(from)} -> ${dotText(to)};\n`;
  yield '}\n';
}

export function* graphml(selection: Selection): Generator<string> {
  yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n';
  for (const [name, type] of Object.entries(NODE_TYPES))
    yield `<key id="${name}" for="node" attr.name="${name}" attr.type="${type}"/>\n`;
  yield '<key id="text" for="edge" attr.name="text" attr.type="string"/>\n<graph edgedefault="directed">\n';
  for (const node of nodesOf(selection)) {
    const data = attributesOf(node).map(([name, value]) => `<data key="${name}">${xmlText(value)}</data>`);
    yield `<node id="${xmlText(node.url)}">${data.join('')}</node>\n`;
  }
  for (const { from, to, text } of edgesOf(selection))
    yield `<edge source="${xmlText(from)}" target="${xmlText(to)}"><data key="text">${xmlText(text)}</data></edge>\n`;
  yield '</graph>\n</graphml>\n';
}
