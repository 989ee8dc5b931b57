/** Gathers the secrets that a visit's captures may hold: those that the user gave, and those that sites have set since. */
import { LRUCache } from 'lru-cache';
import type { BrowserContext } from 'playwright';
import type { Capture, HeaderMap } from '../../model.js';
import type { RenderSettings } from '../settings.js';
import type { SessionVisit } from '../sign-in/visits.js';
import type { Tab } from '../tab/tab.js';
import { Scrubber } from './scrubber.js';
import {
  namesCredential,
  type Secret,
  secretsIn,
  secretsInHeader,
  secretsOfIdentity,
  secretsOfSession,
} from './secret-values.js';

/** Some sites set a new token with every response. The oldest have long been replaced, and each one costs time. */
const RECENT = { max: 1000, maxSize: 500_000, sizeCalculation: ({ value }: Secret): number => value.length + 1 };

/** Apart, so that many of one kind do not push out the other. */
type Learned = Readonly<Record<'sent' | 'stored', LRUCache<string, Secret>>>;

/** A token that one page has stored is sent by the next, in any tab. */
const learnedByContext = new WeakMap<BrowserContext, Learned>();

/** A crawl keeps the addresses of pages anyway, and a replay needs them as they are. */
function addressesIn(visit: SessionVisit, capture: Capture): string {
  const links = capture.kind === 'page' ? capture.content.links : [];
  const paths = links.map(({ url }) => url.split(/[?;]/, 1)[0]);
  return [visit.url, 'url' in capture ? capture.url : '', ...new Set(paths)].join('\n');
}

export class SecretWatch {
  readonly #learned: Learned;

  private constructor(
    private readonly tab: Tab,
    private readonly visit: SessionVisit,
    private readonly settings: Pick<RenderSettings, 'identity' | 'snapshots'>,
  ) {
    const context = tab.page.context();
    this.#learned = learnedByContext.get(context) ?? { sent: new LRUCache(RECENT), stored: new LRUCache(RECENT) };
    learnedByContext.set(context, this.#learned);
    this.#listen('on');
  }

  /** Call before the tab navigates. */
  static async start(
    tab: Tab,
    visit: SessionVisit,
    settings: Pick<RenderSettings, 'identity' | 'snapshots'>,
  ): Promise<SecretWatch> {
    await tab.whileAlive(tab.cdp.send('DOMStorage.enable'));
    return new SecretWatch(tab, visit, settings);
  }

  /** A script may have set a cookie that no request has carried yet. */
  async readCookies(): Promise<void> {
    for (const { name, value } of await this.tab.page.context().cookies()) this.#learn('sent', secretsIn(name, value));
  }

  /** Stops listening, and gives a scrubber for all that is known. */
  stop(capture: Capture): Scrubber {
    this.#listen('off');
    const { session } = this.visit;
    const secrets = [
      ...this.#learned.sent.values(),
      ...this.#learned.stored.values(),
      ...(session ? secretsOfSession(session.state) : []),
      ...(session?.tabStorage.entries ?? []).flatMap(([name, value]) => secretsIn(name, value)),
      ...secretsOfIdentity(this.settings.identity),
      ...this.settings.snapshots.signInSecrets,
    ];
    const addresses = addressesIn(this.visit, capture);
    return new Scrubber(secrets.filter(({ value, isGuess }) => !isGuess || !addresses.includes(value)));
  }

  #listen(how: 'on' | 'off'): void {
    const { cdp } = this.tab;
    cdp[how]('Network.requestWillBeSent', this.#onRequest);
    cdp[how]('Network.requestWillBeSentExtraInfo', this.#onHeaders);
    cdp[how]('Network.responseReceivedExtraInfo', this.#onHeaders);
    cdp[how]('DOMStorage.domStorageItemAdded', this.#onStored);
    cdp[how]('DOMStorage.domStorageItemUpdated', this.#onStored);
  }

  #learn(kind: keyof Learned, secrets: readonly Secret[]): void {
    const known = this.#learned[kind];
    for (const secret of secrets) if (!secret.isGuess || !known.get(secret.value)) known.set(secret.value, secret);
  }

  readonly #onRequest = ({ request }: { request: { headers: HeaderMap } }): void => this.#onHeaders(request);

  /** Most headers that look random are no secret, such as an ETag, so here the name decides. */
  readonly #onHeaders = ({ headers }: { headers: HeaderMap }): void => {
    for (const [name, value] of Object.entries(headers))
      if (/^(set-)?cookie$/i.test(name) || namesCredential(name)) this.#learn('sent', secretsInHeader(name, value));
  };

  readonly #onStored = ({ key, newValue }: { key: string; newValue: string }): void =>
    this.#learn('stored', secretsIn(key, newValue));
}
