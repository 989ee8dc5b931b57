/** Recognises links whose GET would change the visitor's own session or data: signing out, deleting, buying, voting. */
import type { Link } from '../model.js';

/** What an address says that it does. */
interface Action {
  /** `maybe`: its word is also a noun, as "vote" and "trash" are. `token`: it only carries a token against forgery. */
  readonly kind: 'sign-out' | 'delete' | 'change' | 'maybe' | 'token';
  readonly because: string;
}

const KINDS: readonly (readonly [Action['kind'], RegExp])[] = [
  ['sign-out', /^(log|sign)[-_]?(out|off)$|^(abmelden|deconnexion|cerrar[-_]?sesion)$/i],
  ['delete', /^(delete|destroy)$/i],
  ['change', /^(remove|unsubscribe|(up|down)vote|(add|remove)[-_]?(to|from)[-_]?(cart|basket|wishlist))$/i],
  ['maybe', /^(vote|trash)$/i],
];
const ACTION_PARAM = /^(action|act|do|op|cmd|task|mode|a|_method)$/i;
const TOKEN_PARAM = /^(_?csrf\w*|_wpnonce|authenticity_token|sesskey|formhash)$/i;
const IDENTIFIER = /^(\d+|[\da-f-]{16,})$/i;
/** A path under one of these describes an action and does not perform it. */
const ABOUT = /\/(docs?|documentation|reference|manual|guides?|help|wiki|blog|tutorials?|learn|tags?|articles?|faq)\//i;
const STATIC_FILE = /\.(html?|md)$/i;

export const SIGN_OUT_LABEL =
  /^((log|sign) ?(me )?(out|off)|退出(登录|登陆|账号|帐号)?|登出|注销|註銷|ログアウト|로그아웃|abmelden|(se )?déconne(xion|cter)|cerrar sesión|sair|выйти|выход)$/i;
/** An order, not a subject: "Delete post" and "Vote up", but neither "Trash collection" nor "How to delete a post". */
const CHANGE_LABEL =
  /^((delete|del|remove|destroy|erase|discard|unsubscribe|(up|down)vote|buy|add|empty|clear|cancel|move to|löschen|entfernen|supprimer|retirer|eliminar|borrar|excluir|elimina|удалить)(\s.{0,40})?|(vote|trash)( (up|down|now|it|this.*|for .*))?|x|(删除|刪除|移除|取消|退订|加入|添加|购买|立即购买|清空|投票|点赞).{0,8}|.{0,8}(削除|삭제))[.!…]?$/iu;

const kindOf = (word: string): Action['kind'] | undefined => KINDS.find(([, words]) => words.test(word))?.[0];

const pathOf = (url: URL): string => url.pathname + url.hash.replace(/^#!?|\?.*/g, '');

function actionInQuery(url: URL): Action | undefined {
  let token: Action | undefined;
  for (const [name, value] of url.searchParams) {
    const because = `its parameter "${name}" asks for an action`;
    const kind = ACTION_PARAM.test(name) ? kindOf(value) : /^(0|false|no)$/.test(value) ? undefined : kindOf(name);
    if (kind) return { kind, because };
    if (TOKEN_PARAM.test(name)) token = { kind: 'token', because };
  }
  return token;
}

function actionInPath(url: URL): Action | undefined {
  const path = pathOf(url);
  if (ABOUT.test(path) || STATIC_FILE.test(path)) return undefined;
  const segments = path.split('/').flatMap((segment) => segment.replace(/\.\w+$/, '') || []);
  if (kindOf(segments.at(-1) ?? '') === 'sign-out') return { kind: 'sign-out', because: 'it would sign out' };
  const verb = segments.slice(-2).find((segment) => ![undefined, 'sign-out'].includes(kindOf(segment)));
  const hasObject = url.search !== '' || segments.some((segment) => IDENTIFIER.test(segment));
  if (verb && (hasObject || /\/(accounts?|settings|profile|admin|cart)\//i.test(path)))
    return { kind: kindOf(verb) ?? 'maybe', because: `it would ${verb} something` };
  const isCart = /\/(cart|basket)\/(add|clear|empty)(\/|$)/i.test(path);
  return isCart ? { kind: 'change', because: 'it would change a cart' } : undefined;
}

const actionIn = (url: URL): Action | undefined => actionInPath(url) ?? actionInQuery(url);

/** For a request that a pressed control would make. Holding one back loses no page, so its address is enough. */
export const unsafeBecause = (url: URL): string | undefined => actionIn(url)?.because;

/**
 * Why following a link would change something. Its label and its address must both say so, unless it has no label, or
 * there is a session and it would end that or delete with it. `link` is absent for a redirect or a sitemap's entry.
 */
export function unsafeLinkBecause(
  url: URL,
  link: Pick<Link, 'text' | 'method'> | undefined,
  hasSession: boolean,
): string | undefined {
  if (link?.method && link.method !== 'GET') return `the link stands for a ${link.method} request`;
  const action = actionIn(url);
  const label = link?.text ?? '';
  const saysSignOut = SIGN_OUT_LABEL.test(label);
  if (!action) return hasSession && saysSignOut && !ABOUT.test(pathOf(url)) ? 'it would sign out' : undefined;
  if (hasSession && ['sign-out', 'delete', 'token'].includes(action.kind)) return action.because;
  if (!link) return undefined;
  // An icon, or the address itself.
  const isUnlabelled = !/\p{L}/u.test(label) || (label.includes('/') && url.href.endsWith(label));
  const agrees = saysSignOut || CHANGE_LABEL.test(label);
  return agrees || (isUnlabelled && (action.kind !== 'maybe' || !label.includes('/'))) ? action.because : undefined;
}
