/** The hosts of adverts and analytics that a crawl's browser does not connect to. */
import { vendored } from '../vendor.js';

/** By host, or by `*.` and a domain, the company that runs it. The build takes these from `third-party-web`. */
let owners: Readonly<Record<string, string>> | undefined;

function ownerOf(hostname: string): string | undefined {
  owners ??= vendored<Record<string, string>>('third-party-web/trackers.json');
  const labels = hostname.replace(/\.$/, '').split('.');
  const names = [labels.join('.'), ...labels.map((_, at) => `*.${labels.slice(at).join('.')}`)];
  return owners[names.find((name) => Object.hasOwn(owners ?? {}, name)) ?? ''];
}

export class Trackers {
  readonly #allowedOwners = new Set<string | undefined>();
  readonly #allowedHosts = new Set<readonly string[]>();

  refuses(hostname: string): boolean {
    const owner = ownerOf(hostname);
    if (!owner || this.#allowedOwners.has(owner)) return false;
    return ![...this.#allowedHosts].some((hosts) => hosts.includes(hostname));
  }

  /** A crawl of such a company's own site needs its hosts. */
  allowOwnerOf(url: string): void {
    this.#allowedOwners.add(ownerOf(new URL(url).hostname));
  }

  /** Gives the function that refuses them again. */
  allow(hosts: readonly string[]): () => void {
    this.#allowedHosts.add(hosts);
    return () => void this.#allowedHosts.delete(hosts);
  }
}
