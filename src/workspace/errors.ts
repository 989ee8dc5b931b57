/** There is no such crawl, page or file. */
export class NotFoundError extends Error {
  override readonly name = 'NotFoundError';
}

/** The crawl is in no phase for what was asked. */
export class ConflictError extends Error {
  override readonly name = 'ConflictError';
}
