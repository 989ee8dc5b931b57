/** Options that say who the crawler is to a site. */
import { option, pairs, parsed, text } from '../values.js';

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t\x20-\x7e]*$/;

function proxyOf(input: unknown): string | undefined {
  const url = URL.parse(String(input).includes('://') ? String(input) : `http://${input}`);
  return url?.hostname && /^(https?|socks5):$/.test(url.protocol) ? url.href : undefined;
}

export const identityOptions = {
  userAgent: option(
    parsed('printable ASCII text', (input) =>
      typeof input === 'string' && input && HEADER_VALUE.test(input) ? input : undefined,
    ).optional(),
    { flag: '--user-agent <text>', help: 'the User-Agent header', shown: 'names dowser' },
  ),
  headers: option(
    pairs(
      ':',
      '"Name: value", in ASCII',
      (name, value) => HEADER_NAME.test(name) && HEADER_VALUE.test(value),
    ).optional(),
    {
      flag: '-H, --header <header>',
      help: 'a "Name: value" header, sent to the seeds\' origins only',
      repeatable: true,
      secret: true,
      resumable: true,
    },
  ),
  auth: option(
    parsed('user:password', (input) =>
      typeof input === 'string' && input.includes(':') ? input : undefined,
    ).optional(),
    {
      flag: '--auth <user:password>',
      help: "basic authentication for the seeds' origins",
      secret: true,
      resumable: true,
    },
  ),
  session: option(text().optional(), {
    flag: '--session <file>',
    help: 'cookies and storage saved by "dowser login"',
    local: true,
    resumable: true,
  }),
  proxy: option(parsed('an http, https or socks5 URL', proxyOf).optional(), {
    flag: '--proxy <url>',
    help: 'send all traffic through this proxy',
    secret: true,
    resumable: true,
  }),
};
