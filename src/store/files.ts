/** The files of a crawl. Each is written whole before the transaction that names it. */
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { extension } from 'mime-types';
import type { Attachments, FileCapture, PageCapture } from '../model.js';
import { fileStem } from '../urls/file-names.js';

export type AttachmentPaths = { readonly [kind in keyof Attachments]?: string };

const PLACES: Record<keyof Attachments, readonly [folder: string, ending: string]> = {
  screenshot: ['screenshots', 'png'],
  mhtml: ['mhtml', 'mhtml'],
  trace: ['traces', 'zip'],
  archive: ['archive', 'warc.gz'],
};

export class Files {
  constructor(private readonly dir: string) {}

  /** Gives the path within the folder. */
  writeCapture(url: string, capture: PageCapture | FileCapture): string {
    // The mark outranks the page's own <meta charset>, so that a GBK page opens rightly as the UTF-8 it now is.
    if (capture.kind === 'page') return this.#write(`pages/${fileStem(url)}.html`, `\uFEFF${capture.html}`);
    const ending = extension(capture.headers['content-type'] ?? '') || 'bin';
    return this.#write(`files/${fileStem(url)}.${ending}`, capture.body);
  }

  /** `label` keeps the evidence of one attempt apart from that of another. */
  writeAttachments(url: string, attachments: Attachments = {}, label = ''): AttachmentPaths {
    const entries = Object.entries(attachments).flatMap(([kind, bytes]) => {
      const [folder, ending] = PLACES[kind as keyof Attachments];
      return bytes ? [[kind, this.#write(`${folder}/${fileStem(url)}${label && `.${label}`}.${ending}`, bytes)]] : [];
    });
    return Object.fromEntries(entries);
  }

  /** Removes files that no record came to name. */
  remove(paths: readonly string[]): void {
    for (const path of paths) rmSync(join(this.dir, path), { force: true });
  }

  #write(path: string, data: string | Uint8Array): string {
    const partial = join(this.dir, 'partial');
    mkdirSync(dirname(join(this.dir, path)), { recursive: true });
    try {
      writeFileSync(partial, data);
      renameSync(partial, join(this.dir, path));
    } catch (error) {
      rmSync(partial, { force: true });
      throw error;
    }
    return path;
  }
}
