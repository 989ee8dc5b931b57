/**
 * Replaces secrets wherever they occur. Each has one stand-in of its own length, which is encoded as the secret was, so
 * that a page and the requests that it makes still agree when an archive is replayed. Pure.
 */
import { createHash } from 'node:crypto';
import { MIN_SECRET_CHARS, type Secret } from './secret-values.js';

/** Only a page that is made for it gets here. Its capture is then given up, since it cannot be made safe in time. */
const MAX_COMPARED_CHARS = 200_000_000;
/** A digest tells the stand-ins of two tokens apart. It would give away a value that is shorter than this. */
const MIN_DIGESTED_CHARS = 16;
/** Such a part of a token, if it has a digit, is a secret alone. It is found however the punctuation around it is escaped. */
const LONG_PART = /[a-z\d]{16,}/gi;
const FILTER_SIZE = 1 << 16;

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
const inForm = (text: string): string => String(new URLSearchParams({ '': text })).slice(1);
const inUrl = (text: string): string => encodeURIComponent(Buffer.from(text).toString());
const HTML_ESCAPES: Readonly<Record<string, string>> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": '#39' };

/** The characters of a longer base64 text that this text alone decides, if it begins at this offset in a group of three. */
function inBase64(text: string, offset: number, alphabet: 'base64' | 'base64url'): string {
  const bytes = Buffer.concat([Buffer.alloc(offset), Buffer.from(text)]);
  return bytes.toString(alphabet).slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
}

const encodingsOf = (text: string): string[] => [
  text,
  inUrl(text),
  inUrl(text).replace(/%../g, (escaped) => escaped.toLowerCase()),
  inUrl(inUrl(text)),
  inForm(text),
  inJson(text),
  inJson(text).replaceAll('/', '\\/'),
  text.replace(/[&<>"']/g, (char) => `&${HTML_ESCAPES[char]};`),
  ...[0, 1, 2].flatMap((offset) => [inBase64(text, offset, 'base64'), inBase64(text, offset, 'base64url')]),
];

/** A token keeps its punctuation, by which an app may split it, and a number stays a number. */
function standInFor({ value, isPassword }: Secret): string {
  const hasDigest = !isPassword && value.length >= MIN_DIGESTED_CHARS;
  const digest = hasDigest ? createHash('sha256').update(value).digest('hex').slice(0, 8) : '';
  const length = Buffer.byteLength(value);
  const filler = /^\d+$/.test(value) ? '9'.repeat(length) : `REDACTED${digest}`.padEnd(length, 'x');
  if (isPassword || length > value.length) return filler.slice(0, length);
  let next = 0;
  return value.replace(/[^-_.+/=:|]/g, () => filler.charAt(next++));
}

const asLatin1 = (text: string): string => Buffer.from(text).toString('latin1');

export class Scrubber {
  /** By each encoding of each secret. Both are bytes, as Latin-1. */
  readonly #standIns = new Map<string, string>();
  /** The lengths of those encodings, longest first, by their first four bytes. */
  readonly #lengths = new Map<number, number[]>();
  /** Their last four bytes. Some tokens begin as much else does, with "AAAA" or "0000". */
  readonly #endings = new Set<number>();
  /** Rules out most places in a body at less cost than a map. */
  readonly #filter = new Uint8Array(FILTER_SIZE);
  #comparedChars = 0;

  constructor(secrets: Iterable<Secret>) {
    for (const secret of secrets) {
      const standIn = standInFor(secret);
      for (const { 0: part, index } of secret.isPassword ? [] : secret.value.matchAll(LONG_PART))
        if (/\d/.test(part)) this.#add(part, standIn.slice(index, index + part.length));
      this.#add(secret.value, standIn);
    }
  }

  bytes(given: Uint8Array): Buffer {
    const bytes = Buffer.from(given.buffer, given.byteOffset, given.length);
    const parts: Buffer[] = [];
    let copied = 0;
    for (let at = 0; at + MIN_SECRET_CHARS <= bytes.length; at++) {
      const found = this.#filter[bytes.readUInt16LE(at)] ? this.#secretAt(bytes, at) : undefined;
      if (!found) continue;
      parts.push(bytes.subarray(copied, at), Buffer.from(this.#standIns.get(found) ?? '', 'latin1'));
      copied = at + found.length;
      at = copied - 1;
    }
    return parts.length ? Buffer.concat([...parts, bytes.subarray(copied)]) : bytes;
  }

  text(text: string): string {
    const bytes = Buffer.from(text);
    const scrubbed = this.bytes(bytes);
    return scrubbed.equals(bytes) ? text : scrubbed.toString();
  }

  #add(value: string, standIn: string): void {
    if (value.length < MIN_SECRET_CHARS) return;
    const standIns = encodingsOf(standIn);
    const encodings = encodingsOf(value);
    for (const [index, encoded] of encodings.entries()) {
      if (encodings.indexOf(encoded) < index) continue;
      const bytes = Buffer.from(encoded);
      const lengths = new Set(this.#lengths.get(bytes.readInt32LE())).add(bytes.length);
      this.#standIns.set(bytes.toString('latin1'), asLatin1(standIns[index] ?? ''));
      this.#lengths.set(
        bytes.readInt32LE(),
        [...lengths].sort((a, b) => b - a),
      );
      this.#endings.add(bytes.readInt32LE(bytes.length - 4));
      this.#filter[bytes.readUInt16LE()] = 1;
    }
  }

  #secretAt(bytes: Buffer, at: number): string | undefined {
    for (const length of this.#lengths.get(bytes.readInt32LE(at)) ?? []) {
      const mayMatch = at + length <= bytes.length && this.#endings.has(bytes.readInt32LE(at + length - 4));
      this.#comparedChars += mayMatch ? length : 1;
      if (this.#comparedChars > MAX_COMPARED_CHARS) throw new Error('the page holds too much that is like a secret');
      const candidate = mayMatch ? bytes.toString('latin1', at, at + length) : '';
      if (this.#standIns.has(candidate)) return candidate;
    }
    return undefined;
  }
}
