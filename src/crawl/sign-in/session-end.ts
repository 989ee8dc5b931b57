/** Recognises a visit that met the sign-in form in place of its page. A mistake costs no more than a sign-in. Pure. */

import type { SignInPage } from '../../fetch/sign-in/visits.js';
import type { Capture } from '../../model.js';
import { originOf } from '../../urls/parameters.js';
import { placeOf } from '../../urls/places.js';
import { SIGN_IN_ADDRESS } from '../../verdicts/vocabulary.js';
import { isSignInWall } from '../../verdicts/walls.js';

/** `landing` is where the sign-in ended: a front page may be both the form and a page for members. */
export function metSignIn(url: string, capture: Capture, form: SignInPage, landing: string): boolean {
  const origins = [url, ...form.places].map(originOf);
  const isForm = (address: string): boolean => {
    const [origin, place] = [originOf(address), placeOf(address)];
    return (
      form.places.includes(place) || (origins.includes(origin) && SIGN_IN_ADDRESS.test(place.slice(origin.length)))
    );
  };
  const hasLedToForm = (to: string): boolean => placeOf(to) !== placeOf(url) && isForm(to);
  if (!('status' in capture) || (isForm(url) && placeOf(url) !== landing)) return false;
  if (capture.kind === 'redirect') return hasLedToForm(capture.to);
  if (capture.kind === 'file') return capture.status === 401;
  const { hasPasswordField, mainText } = capture.content;
  return hasLedToForm(capture.url) || (hasPasswordField && mainText === form.mainText) || isSignInWall(capture, url);
}
