/** Figures and addresses, as people read them. */

export const number = (value: number): string => value.toLocaleString('en');
export const counted = (value: number, noun: string): string => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;
export const percent = (share: number): string => `${Math.round(share * 100)}%`;
export const rate = (perSecond: number): string => perSecond.toFixed(perSecond < 1 ? 2 : 1);
export const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A flag's or a key's name as a label: `max-pages` and `maxPages` give "Max pages". */
export function label(name: string): string {
  const words = name.replace(/-|(?=[A-Z])/g, ' ').toLowerCase();
  return sentence(words.trim().replace(/\b(m?html|url)\b/, (acronym) => acronym.toUpperCase()));
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 59_500) return `${Number((ms / 1000).toFixed(ms < 10_000 ? 1 : 0))} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export const dateTime = (iso: string, timeStyle: 'short' | 'medium' = 'short'): string =>
  new Date(iso).toLocaleString(undefined, { dateStyle: 'medium', timeStyle });
export const clockTime = (iso: string): string => new Date(iso).toLocaleTimeString(undefined, { hourCycle: 'h23' });

/** Letters of any script are decoded. Whatever is unseen, or could turn the text around, stays escaped. */
export function readableUrl(url: string): string {
  return url.replace(/(%[89a-f][\da-f])+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes).replace(/[\p{C}\p{Z}]/gu, encodeURIComponent);
    } catch {
      return escapes;
    }
  });
}

/** A path if the URL is on the site of `home`. Any other keeps its host. */
export function shortUrl(url: string, home = ''): string {
  const origin = /^https?:\/\/[^/]+/.exec(home)?.[0];
  return readableUrl(origin && url.startsWith(`${origin}/`) ? url.slice(origin.length) : url);
}

export const siteName = (seed: string): string => readableUrl(seed.replace(/^https?:\/\/|\/$/g, ''));

/** A value of an item, as a table's cell shows it. */
export function cellText(value: unknown): string {
  if (Array.isArray(value)) return value.map(cellText).join('; ');
  return typeof value === 'object' && value ? JSON.stringify(value) : String(value ?? '');
}

/** A part of an address that stands by itself, where a space cannot be taken for its end. */
export const readableName = (part: string): string => readableUrl(part).replaceAll('%20', ' ');
