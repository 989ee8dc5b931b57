/** The pages behind a GET form that offers a small set of choices. */
import type { Element } from 'domhandler';
import { findAll, textContent } from 'domutils';
import { squeeze } from './outline.js';
import { type Base, encodeField, resolveLink } from './resolve.js';

/** Up to this many, every combination is a link. Beyond it, each field is varied alone, up to the same number. */
const MOST_SUBMISSIONS = 60;
/** A form with one of these is there to be typed into. */
const TYPED_INTO = /^(password|email|file|search|tel)$/;

/** Each field's possible values, its default first. Undefined leaves the field out. */
type Fields = Map<string, (string | undefined)[]>;

function fieldsOf(form: Element): Fields | undefined {
  const fields: Fields = new Map();
  const offer = (name: string, value: string | undefined, isDefault: boolean): void => {
    const values = fields.get(name) ?? [];
    fields.set(name, isDefault ? [value, ...values] : [...values, value]);
  };
  for (const control of findAll((element) => /^(input|select|textarea)$/.test(element.name), form.children)) {
    const { name, type = 'text', value, disabled, required, checked } = control.attribs;
    const kind = control.name === 'input' ? type.toLowerCase() : control.name;
    if (kind === 'textarea' || TYPED_INTO.test(kind) || (kind === 'text' && required !== undefined && !value))
      return undefined;
    if (!name || disabled !== undefined || /^(button|reset|image)$/.test(kind)) continue;
    if (kind === 'select') {
      const options = findAll(
        (element) => element.name === 'option' && !('disabled' in element.attribs),
        control.children,
      );
      if (options.length > MOST_SUBMISSIONS) options.length = 1;
      for (const each of options)
        offer(name, each.attribs.value ?? squeeze(textContent(each)), 'selected' in each.attribs);
    } else if (kind === 'radio') offer(name, value ?? 'on', checked !== undefined);
    else if (kind === 'checkbox') {
      offer(name, value ?? 'on', checked !== undefined);
      offer(name, undefined, checked === undefined);
    } else offer(name, value ?? '', false);
  }
  return fields;
}

export function formLinks(form: Element, base: Base, pageUrl: string): string[] {
  if ((form.attribs.method || 'get').toLowerCase() !== 'get') return [];
  const action = resolveLink(form.attribs.action || pageUrl, base)?.replace(/[?#].*/s, '');
  const fields = [...(fieldsOf(form) ?? [])].map(([name, values]) => ({ name, values: [...new Set(values)] }));
  if (!action || !fields.some(({ values }) => values.length > 1)) return [];

  let submissions = [fields.map(({ values }) => values[0])];
  const combine = fields.reduce((product, { values }) => product * values.length, 1) <= MOST_SUBMISSIONS;
  for (const [index, { values }] of fields.entries()) {
    const starts = combine ? submissions : submissions.slice(0, 1);
    const varied = starts.flatMap((start) =>
      values.slice(1, MOST_SUBMISSIONS).map((value) => start.with(index, value)),
    );
    submissions = [...submissions, ...varied].slice(0, MOST_SUBMISSIONS);
  }
  return submissions.map((values) => {
    const pairs = fields.flatMap(({ name }, index) => {
      const value = values[index];
      return value === undefined ? [] : `${encodeField(name, base.encoding)}=${encodeField(value, base.encoding)}`;
    });
    return pairs.length ? `${action}?${pairs.join('&')}` : action;
  });
}
