/**
 * Makes the elements and texts of a parsed page. They are domhandler's, but made in one step: its own constructors pass
 * through base classes that all kinds of node share, which V8 cannot make fast.
 */
import { Element, Text } from 'domhandler';
import { html as html5, type Token } from 'parse5';

/** An object with no prototype of its own would be a hash table to V8, slow to make and to go through. */
const NO_ATTRIBUTES: object = Object.create(null);

class HtmlElement {
  parent = null;
  prev = null;
  next = null;
  children = [];
  namespace = html5.NS.HTML;
  type: string;

  constructor(
    public name: string,
    public attribs: Element['attribs'],
  ) {
    this.type = name === 'script' || name === 'style' ? name : 'tag';
  }
}
Object.setPrototypeOf(HtmlElement.prototype, Element.prototype);

class TextNode {
  parent = null;
  prev = null;
  next = null;
  type = 'text';

  constructor(public data: string) {}
}
Object.setPrototypeOf(TextNode.prototype, Text.prototype);

export function htmlElement(name: string, attributes: readonly Token.Attribute[]): Element {
  const attribs: Element['attribs'] = Object.create(NO_ATTRIBUTES);
  for (const attribute of attributes) attribs[attribute.name] = attribute.value;
  return new HtmlElement(name, attribs) as unknown as Element;
}

export const textNode = (data: string): Text => new TextNode(data) as unknown as Text;
