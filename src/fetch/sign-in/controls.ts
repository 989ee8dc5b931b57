/** Reads the controls that a tab shows, in its page and in the frames of the same origin. */
import type { Locator, Page } from 'playwright';
import { SIGN_IN_LABEL } from '../../verdicts/vocabulary.js';
import { asksForCode, type Control, findForm, type SignInForm } from './form.js';

const CONTROLS = `input:enabled, button, [role=button], input[type=submit],
  a:is(:not([href]), [href="#"], [href^="javascript:"])`;

export interface ShownForm extends SignInForm {
  readonly controls: Locator;
}

/** Runs in the page. */
function describe(elements: Element[]): Control[] {
  return elements.map((element) => {
    const { type = '', form, value, labels, readOnly } = element as HTMLInputElement;
    const isInput = element.localName === 'input';
    const words = isInput ? (/^(submit|button)$/.test(type) ? value : labels?.[0]?.textContent) : element.textContent;
    const names = ['aria-label', ...(isInput ? ['name', 'id', 'placeholder', 'alt'] : [])];
    const owner = form ?? element.closest('form');
    return {
      // An empty field that is read-only is so only until it has the focus, to keep password managers out.
      type: readOnly && value ? 'hidden' : isInput || element.localName === 'button' ? type : 'button',
      label: [words?.trim(), ...names.map((name) => element.getAttribute(name))].filter(Boolean).join(' '),
      autocomplete: element.getAttribute('autocomplete') ?? '',
      form: owner ? [...document.forms].indexOf(owner) : -1,
    };
  });
}

/** Another site's frame is never given the credentials. */
export async function readControls(page: Page): Promise<{ form?: ShownForm; asksForCode: boolean }> {
  const { origin } = new URL(page.url());
  const forms: ShownForm[] = [];
  let hasCodeField = false;
  for (const frame of page.frames().filter((each) => URL.parse(each.url())?.origin === origin)) {
    const controls = frame.locator(CONTROLS).filter({ visible: true });
    const described = await controls.evaluateAll(describe);
    const form = findForm(described);
    if (form) forms.push({ ...form, controls });
    hasCodeField ||= asksForCode(described);
  }
  return { form: forms.find(({ password }) => password !== undefined) ?? forms[0], asksForCode: hasCodeField };
}

const PASSWORD_TAB =
  /^\s*(([账帐][号户])?密码登[录陆]|[账帐][号户]登[录陆]|(use|((sign|log) ?in|continue) with) (an? |your )?(e-?mail|password))\s*$/i;

/** What brings the form out, on a page that offers another way first, or shows none. A link to elsewhere is not it. */
export async function openerIn(page: Page, hasForm: boolean): Promise<Locator | undefined> {
  const links = page.locator('a[href]:not([href^="#"], [href^="javascript:"])');
  for (const words of hasForm ? [PASSWORD_TAB] : [PASSWORD_TAB, SIGN_IN_LABEL]) {
    const opener = page.getByText(words).filter({ visible: true }).last();
    if ((await opener.count()) && !(await links.filter({ hasText: words }).count())) return opener;
  }
  return undefined;
}

/** Runs in the page. Why the browser would not send a field's form. */
export function validationOf(field: Element): string | undefined {
  const invalid = (field as HTMLInputElement).form?.querySelector<HTMLInputElement>('input:invalid, select:invalid');
  return invalid
    ? `${invalid.labels?.[0]?.textContent?.trim() || invalid.name}: ${invalid.validationMessage}`
    : undefined;
}
