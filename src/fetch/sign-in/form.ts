/** Finds the sign-in form among a page's controls. Pure. */
import { SIGN_IN_WORD } from '../../verdicts/vocabulary.js';

/** A visible field or button. */
export interface Control {
  /** An input's type, or `submit` or `button`. */
  readonly type: string;
  /** Its name, id, placeholder and accessible name, or a button's words. */
  readonly label: string;
  readonly autocomplete: string;
  /** The index of its form, or -1. */
  readonly form: number;
}

/** Indexes of controls. A form in two steps has first no password, and then often no account. */
export interface SignInForm {
  readonly account?: number;
  readonly password?: number;
  /** Without one, Enter sends the form. */
  readonly button?: number;
}

const TYPED = /^(text|email|tel|number)$/;
const ACCOUNT = /user|e-?mail|login|account|identifier|phone|mobile|用户|[账帐][号户]|邮箱|手机/i;
const USER_NAME = /^(user.?(name|id)?|login|account|identifier)\b|用户名|[账帐][号户]/i;
const SEARCH = /search|^q\b|搜索/i;
const CODE = /captcha|one-time-code|\b(otp|totp)\b|(verification|security|2fa|mfa).?code|验证码/i;
const NEXT = /^(next|continue|下一步|继续|次へ|weiter|suivant|continuer|siguiente|далее)/i;
/** Other ways in, and the buttons around a password. */
const ASIDE =
  /\b(with|via|using) (?!(e-?mail|password))|sso|passkey|forgot|show|hide|sign ?up|register|cancel|忘记|注册|扫码|短信|微信/i;

type Indexed = Control & { readonly index: number };

const isButton = ({ type }: Control): boolean => /^(submit|button|image)$/.test(type);
const isTyped = ({ type, label }: Control): boolean => TYPED.test(type) && !SEARCH.test(label) && !CODE.test(label);
const namesAccount = ({ type, label, autocomplete }: Control): boolean =>
  type === 'email' || /username|email/.test(autocomplete) || ACCOUNT.test(label);
const goesOn = ({ label }: Control): boolean => SIGN_IN_WORD.test(label) || NEXT.test(label);

function buttonAfter(field: Indexed, all: readonly Indexed[]): Indexed | undefined {
  const later = all.filter((each) => each.index > field.index && isButton(each) && !ASIDE.test(each.label));
  const own = later.filter(({ form }) => form === field.form);
  const submit = field.form < 0 ? undefined : own.find(({ type }) => type === 'submit');
  return own.find(goesOn) ?? submit ?? later.find((each) => each.form < 0 && goesOn(each));
}

/** A form for a new account or a new password may stand on the same page. */
function passwordIn(all: readonly Indexed[]): Indexed | undefined {
  const passwords = all.filter(({ type }) => type === 'password');
  const lone = passwords.filter(
    (each) => each.form < 0 || !passwords.some((other) => other !== each && other.form === each.form),
  );
  const onlyRegisters = ({ form }: Control): boolean => {
    const buttons = all.filter((each) => each.form === form && isButton(each));
    return buttons.some(({ label }) => /sign ?up|register|create|注册/i.test(label)) && !buttons.some(goesOn);
  };
  const usable = lone.filter((each) => !onlyRegisters(each));
  return (
    usable.find(({ autocomplete }) => autocomplete === 'current-password') ??
    usable.find((each) => SIGN_IN_WORD.test(buttonAfter(each, all)?.label ?? '')) ??
    usable.find(({ autocomplete }) => autocomplete !== 'new-password')
  );
}

export function findForm(controls: readonly Control[]): SignInForm | undefined {
  const all = controls.map((control, index) => ({ ...control, index }));
  const password = passwordIn(all);
  if (password) {
    const before = all.filter((each) => each.index < password.index && each.form === password.form && isTyped(each));
    const account = before.findLast(namesAccount) ?? before.at(-1);
    return { account: account?.index, password: password.index, button: buttonAfter(password, all)?.index };
  }
  // A newsletter also asks for an address, so a first step must say what it is.
  for (const account of all.filter((each) => isTyped(each) && namesAccount(each))) {
    const button = buttonAfter(account, all);
    const isAlone =
      account.form >= 0 && !all.some((each) => each !== account && each.form === account.form && isTyped(each));
    if (
      account.autocomplete.includes('username') ||
      (button && goesOn(button)) ||
      (isAlone && USER_NAME.test(account.label))
    )
      return { account: account.index, button: button?.index };
  }
  return undefined;
}

/** A captcha or a second factor, which only a person can answer. */
export const asksForCode = (controls: readonly Control[]): boolean =>
  controls.some(({ type, label, autocomplete }) => TYPED.test(type) && CODE.test(`${label} ${autocomplete}`));
