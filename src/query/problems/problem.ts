/** What is wrong across a site, with each cause once. */

/** The gravest first. */
export const PROBLEM_KINDS = [
  'script-error',
  'blank',
  'incomplete',
  'broken-link',
  'failed-request',
  'broken-anchor',
  'console-error',
] as const;
export type ProblemKind = (typeof PROBLEM_KINDS)[number];

export interface Problem {
  readonly kind: ProblemKind;
  readonly message: string;
  /** The link, the request or the script at fault. */
  readonly url?: string;
  /** The line of that script, from 1. */
  readonly line?: number;
  /** The pages that show it. None for a seed or a sitemap's entry that no page links to. */
  readonly pages: readonly string[];
  /** Of the first of those pages that has one: a path within the crawl's folder. */
  readonly screenshot?: string;
}

/** A problem as one page shows it. */
export interface Finding extends Omit<Problem, 'pages' | 'screenshot'> {
  /** Alike for the findings of a kind that have one cause. */
  readonly cause: string;
}

export interface PageWithProblem {
  readonly url: string;
  readonly screenshot?: string;
}

type Group = Omit<Problem, 'pages' | 'screenshot'> & { readonly pages: Set<string>; screenshot?: string };

export class ProblemGroups {
  readonly #groups = new Map<string, Group>();

  add({ cause, ...finding }: Finding, page?: PageWithProblem): void {
    const key = `${finding.kind} ${cause}`;
    const group: Group = this.#groups.get(key) ?? { ...finding, pages: new Set() };
    this.#groups.set(key, group);
    if (page) group.pages.add(page.url);
    if (page?.screenshot) group.screenshot ??= page.screenshot;
  }

  /** By kind, and then those on the most pages first. */
  list(): Problem[] {
    return [...this.#groups.values()]
      .map((group) => ({ ...group, pages: [...group.pages] }))
      .sort((a, b) => PROBLEM_KINDS.indexOf(a.kind) - PROBLEM_KINDS.indexOf(b.kind) || b.pages.length - a.pages.length);
  }
}
