/** Turns down a consent banner, since it hides text and spoils screenshots. */
import { readFileSync } from 'node:fs';
import { bareLink } from '../../extract/links.js';
import { LIMITS } from '../../limits.js';
import type { Link } from '../../model.js';
import { vendorPath } from '../../vendor.js';
import { within } from '../deadline.js';
import type { RenderSettings } from '../settings.js';
import { waitUntilReady } from '../tab/readiness.js';
import type { Tab } from '../tab/tab.js';
import { bundled } from '../tab/worlds.js';

/** For a vendor's rule, which may walk through several screens, and for what the page does about the answer. */
const ANSWER_MS = 8000;
/** A site that shows its banner again this often does not remember an answer, so the banner is only removed. */
const MOST_VENDOR_TRIES = 10;

interface Rule {
  readonly runContext?: { readonly urlPattern?: string };
}

let vendors: { script: string; rules: readonly Rule[] } | undefined;

function vendorScriptFor(url: string): string {
  const path = vendorPath('@duckduckgo/autoconsent/rules/rules.json');
  vendors ??= { script: bundled('consent'), rules: JSON.parse(readFileSync(path, 'utf8')).autoconsent };
  const autoconsent = vendors.rules.filter(({ runContext }) => new RegExp(runContext?.urlPattern ?? '').test(url));
  return `${vendors.script};rejectConsent(${JSON.stringify({ autoconsent })})`;
}

export class Consent {
  readonly #vendorTries = new Map<string, number>();

  /** Where it may not be clicked, the banner is only taken out of the page. Gives its links, which are still to be followed. */
  async dismiss(
    tab: Tab,
    url: string,
    { explore, noClick }: Pick<RenderSettings, 'explore' | 'noClick'>,
  ): Promise<Link[]> {
    const { worlds } = tab;
    const links = await worlds.call(worlds.main, 'bannerLinks');
    if (explore && !(await worlds.call(worlds.main, 'isBannerOffLimits', noClick))) {
      // Refusing may reload the page, which ends the calls that were made to it.
      const hasRefused = await worlds.call(worlds.main, 'refuseBanner').catch(() => true);
      if (!hasRefused) await this.#askVendors(tab, url);
      await waitUntilReady(tab, { deadline: Date.now() + ANSWER_MS });
    }
    await worlds.call(worlds.main, 'removeBanner');
    return links.map((link) => ({ ...bareLink(link.url, 'link', link.text), inMenu: true }));
  }

  async #askVendors({ worlds }: Tab, url: string): Promise<void> {
    const { origin } = new URL(url);
    const tries = this.#vendorTries.get(origin) ?? 0;
    if (tries >= MOST_VENDOR_TRIES) return;
    this.#vendorTries.set(origin, tries + 1);
    const rejecting = [worlds.main, ...worlds.frames.slice(0, LIMITS.framesPerPage)].map(async (world) => {
      const { value } = await worlds.evaluate(world, 'location.href');
      await worlds.evaluate(world, vendorScriptFor(String(value)));
    });
    await within(ANSWER_MS, Promise.allSettled(rejecting)).catch(() => {});
  }
}
