/** Pages that a player shows where the crawl kept no response: rendered pages, and pages that lead to another. */
import type { PageRecord } from '../../model.js';
import { routeOf, withoutFragment } from '../../urls/normalise.js';
import { LinkTargets } from '../link-targets.js';
import type { Selection } from '../selection.js';
import { staticPage } from '../static/page.js';
import { lookOf, resourcesOf } from '../static/resources.js';
import { escapeHtml } from '../static/tree.js';

export interface StandIn {
  readonly url: string;
  readonly html: string;
}

const addressOf = ({ url, finalUrl }: PageRecord): string => finalUrl ?? url;
const routeIn = (url: string): string => routeOf(new URL(url).hash);

/** A player drops a fragment before it looks a page up, so a hash route needs an address of its own. */
function ownAddress(url: string): string {
  const [document, route] = [withoutFragment(url), routeIn(url)];
  if (!route) return document;
  return `${document}${document.includes('?') ? '&' : '?'}_escaped_fragment_=${encodeURIComponent(route.slice(1))}`;
}

export const refreshPage = (to: string): string =>
  `<!DOCTYPE html><meta charset="utf-8"><meta http-equiv="refresh" content="0; url=${escapeHtml(to)}">` +
  `<title>Moved</title><a href="${escapeHtml(to)}">${escapeHtml(to)}</a>`;

/** Sends a visitor of an app's document on to the page of the route that they asked for. */
function routerScript(routes: readonly string[], otherwise?: string): string {
  const json = JSON.stringify([Object.fromEntries(routes.map((url) => [routeIn(url), ownAddress(url)])), otherwise]);
  return `<script>{ const [routes, otherwise] = ${json.replaceAll('<', '\\u003c')};
    const to = routes[location.hash] ?? otherwise; if (to) location.replace(to) }</script>`;
}

export class StandIns {
  readonly #targets: LinkTargets;
  /** The hash routes that were saved without their responses, by their app's document. */
  readonly #routes = new Map<string, string[]>();

  constructor(private readonly selection: Selection) {
    const { records } = selection.store;
    const recordOf = (id: number): PageRecord => records.withoutText(id) as PageRecord;
    this.#targets = new LinkTargets(selection, (id) => {
      const record = recordOf(id);
      return record.file && (record.archive ? addressOf(record) : ownAddress(addressOf(record)));
    });
    for (const id of records.ids(selection.options)) {
      const record = recordOf(id);
      const url = addressOf(record);
      if (!record.file || record.archive || !routeIn(url)) continue;
      const routes = this.#routes.get(withoutFragment(url)) ?? [];
      routes.push(url);
      this.#routes.set(withoutFragment(url), routes);
    }
  }

  /** Its own scripts are left out, since they would draw it again without their data. */
  rendered(record: PageRecord): StandIn | undefined {
    const { files } = this.selection.store;
    const look = lookOf(files, record);
    if (look === undefined) return undefined;
    const linkTo = (target: string): string => {
      const found = this.#targets.find(new URL(target));
      return found ? found.path + found.anchor : target;
    };
    const url = ownAddress(addressOf(record));
    const routes = this.#routes.get(url);
    const { html } = staticPage(look, addressOf(record), { resources: resourcesOf(files, record), linkTo });
    return { url, html: routes ? html + routerScript(routes) : html };
  }

  /** One for the document of each app, in case that is no page itself. */
  *routers(): Generator<StandIn> {
    for (const [url, routes] of this.#routes)
      yield { url, html: `<!DOCTYPE html><meta charset="utf-8">${routerScript(routes, ownAddress(routes[0] ?? url))}` };
  }
}
