/** Bounds on what a site can make the crawler hold. Past one, that single thing is refused. See docs/limits.md. */
export const LIMITS = {
  urlLength: 8000,
  linksPerPage: 50_000,
  domElements: 500_000,
  domDepth: 1000,
  renderedChars: 50_000_000,
  framesPerPage: 50,
  actionsPerPage: 1000,
  redirects: 20,
  robotsBytes: 512 * 1024,
  sitemapBytes: 100 * 1024 * 1024,
  sitemapUrls: 500_000,
  sitemapsPerSite: 5000,
  /** The longest Crawl-delay or Retry-After that is waited for. */
  hostWaitMs: 10 * 60_000,
} as const;

/** Something is past one of the limits, or past `--max-size`. */
export class TooLargeError extends Error {
  override readonly name = 'TooLargeError';
}
