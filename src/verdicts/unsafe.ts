/** Recognises addresses whose GET would change the visitor's own session or data. Pure. */
import type { Link } from '../model.js';
import { LINK_ORDER, SIGN_OUT_IN_ADDRESS, SIGN_OUT_LABEL } from './vocabulary.js';

export type LinkEvidence = Pick<Link, 'text' | 'method' | 'command'>;

/** How much a wrong guess could cost. `session.ts` works it out. */
export interface SessionEvidence {
  /** The crawl has cookies or credentials. */
  readonly exists: boolean;
  /** It acts for an account, so doubt goes to safety: a page can be fetched later, and a deletion cannot be undone. */
  readonly isSignedIn: boolean;
  hasSecretIn(href: string): boolean;
}

/** What an address says that it does. */
interface Action {
  /** `maybe`: its word is also a noun, as "vote" and "trash" are. `manage`: only an account could do it. */
  readonly kind: 'sign-out' | 'delete' | 'change' | 'maybe' | 'manage';
  readonly because: string;
  /** It may be a manual's page about the action, as `/docs/api/logout` is. */
  readonly mayDescribe?: boolean;
}

const KINDS: readonly (readonly [Action['kind'], RegExp])[] = [
  ['sign-out', SIGN_OUT_IN_ADDRESS],
  ['delete', /^(delete|destroy)$/i],
  ['change', /^(remove|unsubscribe|(up|down)vote|(add|remove)[-_]?(to|from)[-_]?(cart|basket|wishlist))$/i],
  ['maybe', /^(vote|trash)$/i],
];
/** Some admin areas act on a plain GET, with no secret. Their addresses are in English, whatever their pages are in. */
const MANAGING_VERB =
  /^((un|de|re|dis)?(activate|approve|archive|ban|block|build|index|install|lock|pin|populate|publish|set|start|sync|watch)|(en|dis)able|move(up|down)?|up|down|sort(asc|desc)|del|delete|destroy|remove|drop|purge|clear|flush|truncate|restore|revert|rollback|toggle|change|mark|save|update|duplicate|clone|kill|stop|send|reject)$/i;
/** Without a prefix, these are more often the names of pages. */
const PAGE_NAME = /^(archive|build|index|install|start)$/i;
const ACTION_PARAM = /^(action|act|do|op|cmd|task|mode|a|_method)$/i;
/** What frameworks call their tokens against forgery. Some make one for each link, so that no value repeats. */
export const TOKEN_NAME = /[cx]srf|(^|[-_]|wp)nonce$|^(authenticity_token|sesskey|formhash)$/i;
/** As often the key to a download or to a shared page. */
const BARE_TOKEN_NAME = /^_?token$/i;
const IDENTIFIER = /^(\d+|[\da-f-]{16,})$/i;
/** A path under one of these describes an action and does not perform it. */
const ABOUT = /\/(docs?|documentation|reference|manual|guides?|help|wiki|blog|tutorials?|learn|tags?|articles?|faq)\//i;
const MANAGED = /\/(accounts?|settings|profile|admin|cart)\//i;
const STATIC_PAGE = /\.(html?|md)$/i;
const FILE =
  /^[^?#]*\/\/[^?#]*\/[^?#]*\.(?!([sx]?html?|php|aspx?|ashx|jsp|cgi|pl|py|cfm|do|action)\b)[a-z][a-z\d]{1,3}(\?|$)/i;
/** A longer label, such as "Remove duplicate rows in SQL", is more likely the title of a page. */
const BARE_ORDER = /^\S+( \S+)?$/;
const COMMANDS: Record<NonNullable<Link['command']>, string> = {
  confirmed: 'the page asks its user to confirm it',
  button: 'only a button leads there, and it may act on the account',
};

const kindOf = (word: string): Action['kind'] | undefined => KINDS.find(([, words]) => words.test(word))?.[0];

const manages = (word: string): boolean => MANAGING_VERB.test(word) && !PAGE_NAME.test(word);

const pathOf = (url: URL): string => url.pathname + url.hash.replace(/^#!?|\?.*/g, '');

/** Its path names a file to download, and no page or script. */
export const isFileAddress = (href: string): boolean => FILE.test(href);

function actionInQuery(url: URL): Action | undefined {
  for (const [name, value] of url.searchParams) {
    const kind = ACTION_PARAM.test(name) ? kindOf(value) : /^(0|false|no)$/.test(value) ? undefined : kindOf(name);
    if (kind) return { kind, because: `its parameter "${name}" asks for an action` };
  }
  return undefined;
}

function actionInPath(url: URL): Action | undefined {
  const path = pathOf(url);
  if (STATIC_PAGE.test(path) && !url.search) return undefined;
  const segments = path.split('/').flatMap((segment) => segment.replace(/\.\w+$/, '') || []);
  const isAbout = ABOUT.test(path) || STATIC_PAGE.test(path);
  if (kindOf(segments.at(-1) ?? '') === 'sign-out')
    return { kind: 'sign-out', because: 'it would sign out', mayDescribe: isAbout };
  if (/\/(cart|basket)\/(add|clear|empty)(\/|$)/i.test(path))
    return { kind: 'change', because: 'it would change a cart', mayDescribe: isAbout };
  const verb = segments.slice(-2).find((segment) => ![undefined, 'sign-out'].includes(kindOf(segment)));
  if (!verb) return undefined;
  const namesRecord = segments.slice(-2).some((segment) => IDENTIFIER.test(segment));
  const hasObject = url.search !== '' || segments.some((segment) => IDENTIFIER.test(segment));
  const isManaged = MANAGED.test(path);
  const mayDescribe = isAbout ? !namesRecord && !(isManaged && hasObject) : !hasObject && !isManaged;
  return { kind: kindOf(verb) ?? 'maybe', because: `it would ${verb} something`, mayDescribe };
}

/** A verb among the words of an action's name, or at the end of a path that names a record or lies in an admin area. */
function managingIn(url: URL): Action | undefined {
  const names = [...url.searchParams].flatMap(([name, value]) => (ACTION_PARAM.test(name) ? value : []));
  const path = pathOf(url);
  const segments = path.split('/').filter(Boolean);
  const isOfRecord = segments.slice(-2).some((segment) => IDENTIFIER.test(segment));
  const last = isOfRecord ? segments.slice(-2) : MANAGED.test(path) ? segments.slice(-1) : [];
  const verb = [...names.flatMap((name) => name.split(/[\W_]|(?<=[a-z])(?=[A-Z])/)), ...last].find(manages);
  return verb ? { kind: 'manage', because: `its address says "${verb}"` } : undefined;
}

/** The action that an address plainly asks for, or else one that it may only describe. */
function actionIn(url: URL, { isSignedIn }: SessionEvidence): Action | undefined {
  const inPath = actionInPath(url);
  if (inPath && !inPath.mayDescribe) return inPath;
  return actionInQuery(url) ?? (isSignedIn ? managingIn(url) : undefined) ?? inPath;
}

function secretIn(url: URL, session: SessionEvidence): string | undefined {
  if (!session.exists) return undefined;
  const isBareToken = (name: string): boolean =>
    session.isSignedIn && BARE_TOKEN_NAME.test(name) && !isFileAddress(url.href);
  const name = [...url.searchParams.keys()].find((each) => TOKEN_NAME.test(each) || isBareToken(each));
  if (name) return `its parameter "${name}" is a token, which marks an action`;
  return session.hasSecretIn(url.href) ? 'it carries a secret of the session, which marks an action' : undefined;
}

export function offersSignOut(links: readonly Pick<Link, 'url' | 'text'>[]): boolean {
  return links.some(({ url, text }) => SIGN_OUT_LABEL.test(text) && !ABOUT.test(url) && !STATIC_PAGE.test(url));
}

/**
 * For a request that a pressed control would make. Holding one back loses no page, so its address is enough. A
 * visitor with no account may send a token, since many sites want one with every read.
 */
export function unsafeRequestBecause(url: URL, session: SessionEvidence): string | undefined {
  const action = actionIn(url, session);
  if (action && !action.mayDescribe) return action.because;
  return session.isSignedIn ? secretIn(url, session) : undefined;
}

/** What words say. The label and the address must agree, unless there is no label or a session is at stake. */
function wordedAction(url: URL, label: string | undefined, session: SessionEvidence): string | undefined {
  const action = actionIn(url, session);
  const saysSignOut = SIGN_OUT_LABEL.test(label ?? '');
  const saysChange = LINK_ORDER.test(label ?? '');
  if (!action || action.mayDescribe) {
    if (session.exists && saysSignOut && !ABOUT.test(pathOf(url))) return 'it would sign out';
    if (!session.isSignedIn || !(saysSignOut || saysChange)) return undefined;
    return action?.because ?? (url.search && BARE_ORDER.test(label ?? '') ? `its label is "${label}"` : undefined);
  }
  const isAtStake = action.kind === 'change' ? session.isSignedIn : session.exists && action.kind !== 'maybe';
  if (isAtStake || saysSignOut || saysChange) return action.because;
  if (label === undefined) return undefined;
  // An icon, or the address itself.
  const isUnlabelled = !/\p{L}/u.test(label) || (label.includes('/') && url.href.endsWith(label));
  return isUnlabelled && (action.kind !== 'maybe' || !label.includes('/')) ? action.because : undefined;
}

/** Why following a link would change something. `link` is absent for a redirect or a sitemap's entry. */
export function unsafeLinkBecause(
  url: URL,
  link: LinkEvidence | undefined,
  session: SessionEvidence,
): string | undefined {
  if (link?.method && link.method !== 'GET') return `the link stands for a ${link.method} request`;
  const command = session.isSignedIn && link?.command ? COMMANDS[link.command] : undefined;
  return wordedAction(url, link?.text, session) ?? secretIn(url, session) ?? command;
}
