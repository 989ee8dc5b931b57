/** JSON allows these raw, but a terminal would act on the controls, and some readers split lines at the separators. */
const UNSAFE_RAW = /[\u007f-\u009f\u2028\u2029]/g;

export const jsonLine = (value: unknown): string =>
  `${JSON.stringify(value).replace(UNSAFE_RAW, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)}\n`;

export function* jsonl(records: Iterable<object>): Generator<string> {
  for (const record of records) yield jsonLine(record);
}

export function* jsonArray(records: Iterable<object>): Generator<string> {
  let before = '[\n';
  for (const record of records) {
    yield before + jsonLine(record).trimEnd();
    before = ',\n';
  }
  yield before === ',\n' ? '\n]\n' : '[]\n';
}
