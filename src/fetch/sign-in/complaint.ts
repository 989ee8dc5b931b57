/** Finds what a site says when it refuses a sign-in. Pure. */
import { SIGN_IN_WORD } from '../../verdicts/vocabulary.js';

const REFUSAL =
  /\b(wrong|incorrect|invalid|failed|not (correct|valid|recogni[sz]ed)|did ?n.t match|enter (the|a) correct|locked)\b|错误|不正确|失败/i;
const CREDENTIALS = /password|user|e-?mail|credential|account|密码|[账帐][号户]|用户/i;
/** A page for members may tell of earlier failures. */
const HISTORY = /\b(last|recent|previous|since|attempts)\b|上次|最近/i;
const LINE_CHARS = 200;

/** A line that the form's page did not have, and that speaks of a failure to sign in. */
export function complaintIn(text: string, textBefore: string): string | undefined {
  const known = new Set(textBefore.split('\n'));
  const complains = (line: string): boolean =>
    line.length <= LINE_CHARS &&
    REFUSAL.test(line) &&
    (CREDENTIALS.test(line) || SIGN_IN_WORD.test(line)) &&
    !HISTORY.test(line);
  return text.split('\n').find((line) => !known.has(line) && complains(line));
}
