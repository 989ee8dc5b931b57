/** The caller asked for something that cannot be. The command exits with 2. */
export class UsageError extends Error {
  override readonly name = 'UsageError';

  /** `fields` maps each option at fault to what is wrong with it. */
  constructor(
    message: string,
    readonly fields: Readonly<Record<string, string>> = {},
  ) {
    super(message);
  }
}

/** The work could not be done: no browser, a full disk, no seed fetched. The command exits with 1. */
export class CrawlError extends Error {
  override readonly name = 'CrawlError';
}

/** A crawl has ended with URLs that wait on hosts that are out of reach. */
export class OutOfReachError extends CrawlError {
  constructor(
    /** Names the hosts, and why. */
    readonly causes: string,
    howToGoOn: string,
  ) {
    super(`${causes}. ${howToGoOn}`);
  }
}

/** The first line of an error's message, or of its innermost cause. */
export function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error instanceof AggregateError) return causeOf(error.errors[0]);
  return error.cause instanceof Error ? causeOf(error.cause) : (error.message.split('\n')[0] ?? '');
}
