/** The styles, fonts and images that a crawl has kept, by their address. */
import { createHash } from 'node:crypto';
import { LIMITS } from '../../limits.js';
import type { PageRecord } from '../../model.js';
import { bodyPath, type Exchange } from '../../store/exchanges.js';
import { withoutFragment } from '../../urls/normalise.js';
import { type MhtmlPart, mhtmlParts } from './mhtml.js';

/** Reads a file in a crawl's folder, if it is there. */
export interface Files {
  read(path: string): Buffer | undefined;
}

export interface Resource {
  /** Where its redirects ended. */
  readonly url: string;
  readonly contentType?: string;
  readonly sha256: string;
  /** Undefined if its file has been deleted. */
  read(): Buffer | undefined;
}

export type Resources = (url: string) => Resource | undefined;

/** As much of an exchange as finding a resource needs. */
export interface KeptAnswer {
  readonly location?: string;
  readonly contentType?: string;
  readonly sha256: string;
}

/** A player asks for a range even when it reads the whole file. */
function isWhole({ status, headers }: Exchange<string>): boolean {
  const [, last, size] = /^bytes 0-(\d+)\/(\d+)$/.exec(headers['content-range'] ?? '') ?? [];
  return status === 200 || (status === 206 && Number(last) + 1 === Number(size));
}

export function answersOf(files: Files, { archive }: Pick<PageRecord, 'archive'>): Map<string, KeptAnswer> {
  const answers = new Map<string, KeptAnswer>();
  const exchanges: Exchange<string>[] = JSON.parse((archive && files.read(archive)?.toString()) || '[]');
  for (const exchange of exchanges) {
    const { url, method, status, headers, body: sha256 } = exchange;
    const location = status >= 300 && status < 400 ? URL.parse(headers.location ?? '', url)?.href : undefined;
    if (method === 'GET' && (location || isWhole(exchange)))
      answers.set(url, { location, contentType: headers['content-type'], sha256 });
  }
  return answers;
}

const resourceOf = ({ body, ...part }: MhtmlPart): Resource => ({
  ...part,
  sha256: createHash('sha256').update(body).digest('hex'),
  read: () => body,
});

/** What was kept with the page itself comes first, and then what `elsewhere` has. */
export function resourcesOf(
  files: Files,
  record: Pick<PageRecord, 'archive' | 'mhtml'>,
  elsewhere?: (url: string) => KeptAnswer | undefined,
): Resources {
  const own = answersOf(files, record);
  const mhtml = record.mhtml && !record.archive ? files.read(record.mhtml) : undefined;
  const parts = new Map(mhtml && mhtmlParts(mhtml).map((part) => [part.url, resourceOf(part)]));
  return (wanted) => {
    let url = withoutFragment(wanted);
    for (let redirects = 0; redirects <= LIMITS.redirects; redirects++) {
      const answer = own.get(url) ?? elsewhere?.(url);
      if (!answer) return parts.get(url);
      if (!answer.location) return { ...answer, url, read: () => files.read(bodyPath(answer.sha256)) };
      url = withoutFragment(answer.location);
    }
    return undefined;
  };
}

/** The page as it looked before it was explored, if that was kept, and otherwise its saved HTML. */
export function lookOf(files: Files, { snapshot, file }: Pick<PageRecord, 'snapshot' | 'file'>): string | undefined {
  const kept = (snapshot && files.read(snapshot)) || (file?.startsWith('pages/') && files.read(file));
  return kept ? new TextDecoder().decode(kept) : undefined;
}
