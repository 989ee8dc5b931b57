/** Where a crawl keeps what it has learned, as JSON values by name, so that a resumed crawl knows it too. */
export interface Memory {
  get<Value>(key: string): Value | undefined;
  set(key: string, value: unknown): void;
}
