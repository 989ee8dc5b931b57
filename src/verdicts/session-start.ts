/** From a crawl's options and identity to the session that it starts with. Pure. */
import type { Options } from '../config/options.js';
import type { NamedValue } from '../model.js';
import type { Identity, Session } from '../net/identity.js';
import type { SessionStart } from './session.js';

/** These describe the browser, and say nothing of who uses it. */
const ANONYMOUS_HEADER = /^(accept|sec-)|^(user-agent|referer|from|dnt|cache-control|pragma)$/;

export const valuesStoredIn = ({ cookies, origins }: Session): NamedValue[] => [
  ...cookies,
  ...origins.flatMap(({ localStorage }) => localStorage),
];

function valuesOfHeader([name, text]: [string, string]): NamedValue[] {
  if (name !== 'cookie') return [{ name, value: text.replace(/^\w+ /, '') }];
  return [...text.matchAll(/([^;=\s]+)=([^;]*)/g)].map(([, cookie = '', value = '']) => ({ name: cookie, value }));
}

export function sessionStartOf(
  { signIn, beforeLoad, onPage, rules }: Pick<Options, 'signIn' | 'beforeLoad' | 'onPage' | 'rules'>,
  { session, headersByOrigin }: Identity,
): SessionStart {
  const headers = Object.values(headersByOrigin)
    .flatMap((each) => Object.entries(each))
    .filter(([name]) => !ANONYMOUS_HEADER.test(name));
  return {
    hasCredentials: Boolean(session || signIn || headers.length),
    isScripted: Boolean(beforeLoad || onPage) || rules.some(({ steps }) => steps.length),
    stored: [...(session ? valuesStoredIn(session) : []), ...headers.flatMap(valuesOfHeader)],
  };
}
