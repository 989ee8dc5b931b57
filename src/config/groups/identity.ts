/** Options that say who the crawler is to a site. */
import { proxyUrlOf } from '../proxy-url.js';
import { seedUrl } from '../seeds.js';
import { entriesOf, option, pairs, parsed, text, toggle } from '../values.js';

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t\x20-\x7e]*$/;

/** One proxy or several, or the word `env` alone. */
function proxiesOf(input: unknown): string[] | undefined {
  const given = [input].flat().map((each) => (typeof each === 'string' ? each.trim() : ''));
  if (given.includes('env')) return given.length === 1 ? given : undefined;
  const urls = given.flatMap((each) => proxyUrlOf(each) ?? []);
  return urls.length === given.length ? [...new Set(urls)] : undefined;
}

export const isCredentials = (input: unknown): input is string => typeof input === 'string' && /^[^:]*:./s.test(input);

function formAddressOf(input: unknown): string | undefined {
  const url = typeof input === 'string' ? seedUrl(input) : undefined;
  return url && !new URL(url).password ? url : undefined;
}

const headers = (): ReturnType<typeof pairs> =>
  pairs(':', '"Name: value", in ASCII', (name, value) => HEADER_NAME.test(name) && HEADER_VALUE.test(value));

type HeadersByOrigin = Readonly<Record<string, Readonly<Record<string, string>>>>;

/** `ORIGIN Name: value` texts, or an object of headers for each origin. */
function headersByOriginOf(input: unknown): HeadersByOrigin | undefined {
  const byOrigin: Record<string, Record<string, string>> = {};
  for (const [address, given] of entriesOf(typeof input === 'string' ? input.trim() : input, ' ')) {
    const origin = /^https?:\/\/[^/?#@]+\/?$/i.test(address) ? URL.parse(address)?.origin : undefined;
    const { data } = headers().safeParse(given);
    if (!origin || !data) return undefined;
    byOrigin[origin] = { ...byOrigin[origin], ...data };
  }
  return byOrigin;
}

export const identityOptions = {
  userAgent: option(
    parsed('printable ASCII text', (input) =>
      typeof input === 'string' && input && HEADER_VALUE.test(input) ? input : undefined,
    ).optional(),
    { flag: '--user-agent <text>', help: 'the User-Agent header', shown: 'names dowser' },
  ),
  headers: option(headers().optional(), {
    flag: '-H, --header <header>',
    help: 'a "Name: value" header, sent to the seeds\' origins only',
    repeatable: true,
    secret: true,
    resumable: true,
  }),
  headersFor: option(
    parsed<HeadersByOrigin, string | readonly string[] | HeadersByOrigin>(
      'an origin and a header, as in "https://api.example.com Name: value"',
      headersByOriginOf,
    ).optional(),
    {
      flag: '--header-for <origin header>',
      help: 'a header for one origin, such as that of an API: "https://api.example.com Name: value"',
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
    help: 'cookies and storage saved by "dowser login", or a cookies.txt file',
    local: true,
    resumable: true,
  }),
  proxy: option(
    parsed<string[], string | readonly string[]>('an http, https or socks5 URL, or "env" alone', proxiesOf).optional(),
    {
      flag: '--proxy <url>',
      help: 'send all traffic through this proxy; several take turns; "env" takes HTTP_PROXY, HTTPS_PROXY and NO_PROXY',
      repeatable: true,
      secret: true,
      resumable: true,
    },
  ),
  caFile: option(text().optional(), {
    flag: '--ca-file <file>',
    help: 'trust these certificates too',
    local: true,
    resumable: true,
  }),
  insecure: option(toggle().default(false), { flag: '--insecure', help: 'accept any certificate', resumable: true }),
  signIn: option(parsed('an http or https URL with no password in it', formAddressOf).optional(), {
    flag: '--sign-in <url>',
    help: 'fill in the sign-in form here before the crawl, and whenever the session ends',
    resumable: true,
  }),
  credentials: option(parsed('user:password', (input) => (isCredentials(input) ? input : undefined)).optional(), {
    flag: '--credentials <user:password>',
    help: 'the account for --sign-in; also DOWSER_CREDENTIALS',
    secret: true,
    resumable: true,
  }),
};
