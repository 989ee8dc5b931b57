// Ordinary words that begin like, end like or hold the words of a verdict.
import { expect, test } from 'vitest';
import { classify } from '../../dist/pipeline/classify.js';
import { symptomOf } from '../../dist/pipeline/symptoms.js';
import { CONTROL_ORDER, LINK_ORDER, SIGN_IN_ADDRESS, SIGN_OUT_LABEL } from '../../dist/verdicts/vocabulary.js';
import { pageAt, SITE } from '../rig/canned.js';

const FORMS =
  '<footer><form><input type="email"></form><form><input name="user"><input type="password"></form></footer>';

test.for([
  ['/authors/wren', 'Authors'],
  ['/authority', 'The port authority'],
  ['/sessions/2031', 'Sessions of parliament'],
  ['/sessions', 'Sessions'],
  ['/passport/renew', 'Renew a passport'],
  ['/catalogue', 'Catalogue'],
  ['/catalog-online', 'Catalog online'],
  ['/lessons/design-in-wood', 'Design in wood'],
  ['/admin/auth/groups', 'Signs in the landscape'],
  ['/docs/errors', 'Error handling'],
  ['/maintainers', 'Lost and found'],
  ['/logistics', 'Loading docks'],
  ['/removals', 'Removals and storage'],
  ['/buyers', 'Buyers'],
  ['/logbook', 'Log outlines'],
] as const)('a brief page at %s named "%s" is an ordinary page', ([path, name]) => {
  const page = pageAt(path, `<title>${name}</title><main><h1>${name}</h1><p>More soon.</p></main>${FORMS}`);
  expect(classify(page, { ignoreRobots: false, linkedUrl: `${SITE}/old`, now: 0 }).kind).toBe('save');
  const to = SITE + path;
  const redirect = { kind: 'redirect', fetchedBy: 'http', url: `${SITE}/old`, status: 302, headers: {}, to } as const;
  expect(symptomOf(redirect, { kind: 'redirect', to })?.isUrgent).toBe(false);
  expect([LINK_ORDER, CONTROL_ORDER, SIGN_OUT_LABEL].filter((words) => words.test(name))).toEqual([]);
});

test.for([
  '/login',
  '/users/sign_in',
  '/wp-login.php',
  '/#/signin',
  '/session/new',
  '/oauth2/authorize',
  '/realms/a/auth',
  'https://sso.site.test/',
  'https://auth.site.test/start',
])('%s is an address for signing in', (address) => {
  expect(address).toMatch(SIGN_IN_ADDRESS);
});
