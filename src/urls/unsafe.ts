/** Recognises links whose GET would change something: signing out, deleting, buying, voting. */
import type { Link } from '../model.js';

const SIGN_OUT = /^(log|sign)[-_]?(out|off)$|^(abmelden|deconnexion|cerrar[-_]?sesion)$/i;
const CHANGE =
  /^(delete|destroy|remove|trash|unsubscribe|(up|down)?vote|(add|remove)[-_]?(to|from)[-_]?(cart|basket|wishlist))$/i;
const ACTION_PARAM = /^(action|act|do|op|cmd|task|mode|a|_method)$/i;
const TOKEN_PARAM = /^(_?csrf\w*|_wpnonce|authenticity_token|sesskey|formhash)$/i;
const IDENTIFIER = /^(\d+|[\da-f-]{16,})$/i;
/** A path under one of these describes an action and does not perform it. */
const ABOUT =
  /\/(docs?|documentation|reference|manual|guides?|help|wiki|blog|tutorials?|learn|tags?|articles?|faq)\/|\.(html?|md)$/i;

export const SIGN_OUT_LABEL =
  /^((log|sign) ?(me )?(out|off)|退出(登录|登陆|账号|帐号)?|登出|注销|註銷|ログアウト|로그아웃|abmelden|(se )?déconne(xion|cter)|cerrar sesión|sair|выйти|выход)$/i;

/** Why following a link would change something, or undefined if nothing suggests it. */
export function unsafeBecause(url: URL, link?: Pick<Link, 'text' | 'method'>): string | undefined {
  if (link?.method && link.method !== 'GET') return `the link stands for a ${link.method} request`;
  for (const [name, value] of url.searchParams) {
    const isAction = ACTION_PARAM.test(name) && (SIGN_OUT.test(value) || CHANGE.test(value));
    const isSwitch = (SIGN_OUT.test(name) || CHANGE.test(name)) && !/^(0|false|no)$/.test(value);
    if (isAction || isSwitch || TOKEN_PARAM.test(name)) return `its parameter "${name}" asks for an action`;
  }
  const path = url.pathname + url.hash.replace(/^#!?|\?.*/g, '');
  if (ABOUT.test(path)) return undefined;
  const segments = path.split('/').flatMap((segment) => segment.replace(/\.\w+$/, '') || []);
  if (SIGN_OUT.test(segments.at(-1) ?? '') || SIGN_OUT_LABEL.test(link?.text ?? '')) return 'it would sign out';
  const verb = segments.slice(-2).find((segment) => CHANGE.test(segment));
  const hasObject = url.search !== '' || segments.some((segment) => IDENTIFIER.test(segment));
  if (verb && (hasObject || /\/(accounts?|settings|profile|admin|cart)\//i.test(path)))
    return `it would ${verb} something`;
  return /\/(cart|basket)\/(add|clear|empty)(\/|$)/i.test(path) ? 'it would change a cart' : undefined;
}
