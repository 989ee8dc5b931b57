/** The pages behind a GET form that offers a small set of choices, or whose buttons turn pages. */
import type { Element } from 'domhandler';
import { findAll, textContent } from 'domutils';
import { isPageNumber, leadsOnward } from '../text/pager-labels.js';
import { squeeze } from './outline.js';
import { type Base, encodeField, resolveLink } from './resolve.js';

/** Up to this many, every combination is a link. Beyond it, each field is varied alone, up to the same number. */
const MOST_SUBMISSIONS = 60;
/** A form with one of these is there to be typed into. */
const TYPED_INTO = /^(password|email|file|search|tel)$/;

/** Each field's possible values, its default first. Undefined leaves the field out. */
type Fields = Map<string, (string | undefined)[]>;

/** It sends its form by GET, and says that this turns a page. */
function isPagerButton(button: Element): boolean {
  const { type = button.name === 'button' ? 'submit' : '', value = '', formmethod = 'get' } = button.attribs;
  if (!/^submit$/i.test(type) || !/^get$/i.test(formmethod) || 'disabled' in button.attribs) return false;
  const labels = [button.name === 'input' ? value : squeeze(textContent(button)), button.attribs['aria-label'] ?? ''];
  return labels.some((label) => leadsOnward(label) || isPageNumber(label));
}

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
    if (!name || disabled !== undefined || /^(button|reset|image)$/.test(kind) || isPagerButton(control)) continue;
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

type Submission = readonly (readonly [name: string, value: string | undefined])[];

/** The defaults first. */
function submissionsOf(fields: Fields): Submission[] {
  const choices = [...fields].map(([name, values]) => ({ name, values: [...new Set(values)] }));
  let submissions: Submission[] = [choices.map(({ name, values }) => [name, values[0]])];
  const combine = choices.reduce((product, { values }) => product * values.length, 1) <= MOST_SUBMISSIONS;
  for (const [index, { name, values }] of choices.entries()) {
    const starts = combine ? submissions : submissions.slice(0, 1);
    const varied = starts.flatMap((start) =>
      values.slice(1, MOST_SUBMISSIONS).map((value) => start.with(index, [name, value])),
    );
    submissions = [...submissions, ...varied].slice(0, MOST_SUBMISSIONS);
  }
  return submissions;
}

export function formLinks(form: Element, base: Base, pageUrl: string): string[] {
  const fields = (form.attribs.method || 'get').toLowerCase() === 'get' ? fieldsOf(form) : undefined;
  if (!fields) return [];
  const urlOf = (submission: Submission, href = form.attribs.action): string[] => {
    const action = resolveLink(href || pageUrl, base)?.replace(/[?#].*/s, '');
    const pairs = submission.flatMap(([name, value]) =>
      name && value !== undefined ? `${encodeField(name, base.encoding)}=${encodeField(value, base.encoding)}` : [],
    );
    return action ? [pairs.length ? `${action}?${pairs.join('&')}` : action] : [];
  };
  const submissions = submissionsOf(fields);
  const turned = findAll(isPagerButton, form.children).flatMap(({ attribs: { name = '', value = '', formaction } }) =>
    urlOf([...(submissions[0] ?? []), [name, value]], formaction),
  );
  return [...turned, ...(submissions.length > 1 ? submissions.flatMap((each) => urlOf(each)) : [])];
}
