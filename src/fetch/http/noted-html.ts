import type { ParentNode } from 'domhandler';
import { serialize } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';

/** A document holds each shadow root as an element, which HTML writes as a template. */
const treeAdapter: typeof adapter = {
  ...adapter,
  getTagName: ({ name }) => (name === 'shadow-root' ? 'template' : name),
  getTemplateContent: (element) =>
    element.name === 'shadow-root' ? (element as never) : adapter.getTemplateContent(element),
};

/** The HTML of a server's page, after notes on its styles have been written into its tree. */
export const notedHtml = (document: ParentNode): string => serialize(document, { treeAdapter });
