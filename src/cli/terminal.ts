/** Text for people. Nothing from a page may act on their terminal. */
import { inert } from '../text/inert.js';

/** A message, on standard error. */
export const say = (text: string): void => void process.stderr.write(`${inert(text)}\n`);

/** A result, on standard output. */
export const print = (text: string): void => void process.stdout.write(`${inert(text)}\n`);

export const number = (value: number): string => value.toLocaleString('en-US');

export function clock(ms: number): string {
  const seconds = Math.round(ms / 1000);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  const shown = parts[0] ? parts : parts.slice(1);
  return shown.map((part, index) => String(part).padStart(index ? 2 : 1, '0')).join(':');
}

/** A path or URL as it must be typed in a shell. */
export const quoted = (text: string): string =>
  /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
