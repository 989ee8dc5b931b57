/** The files of a crawl. Each is written whole before the transaction that names it. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { extension } from 'mime-types';
import type { Attachments, FileCapture, PageCapture } from '../model.js';
import { fileStem } from '../urls/file-names.js';
import { bodyPath, type Exchange, unpackExchanges } from './exchanges.js';
import { Versions } from './versions.js';

export type AttachmentPaths = { readonly [kind in keyof Attachments]?: string };

const PLACES: Record<keyof Attachments, readonly [folder: string, ending: string]> = {
  screenshot: ['screenshots', 'png'],
  mhtml: ['mhtml', 'mhtml'],
  trace: ['traces', 'zip'],
  archive: ['archive', 'json'],
};

export class Files {
  readonly versions: Versions;

  constructor(private readonly dir: string) {
    this.versions = new Versions(dir);
  }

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
      const path = `${folder}/${fileStem(url)}${label && `.${label}`}.${ending}`;
      return bytes ? [[kind, this.#write(path, kind === 'archive' ? this.#writeBodies(bytes) : bytes)]] : [];
    });
    return Object.fromEntries(entries);
  }

  /** Removes files that no record came to name. */
  remove(paths: readonly string[]): void {
    for (const path of paths) rmSync(join(this.dir, path), { force: true });
  }

  /** Undefined if the file has been deleted. */
  read(path: string): Buffer | undefined {
    return existsSync(join(this.dir, path)) ? readFileSync(join(this.dir, path)) : undefined;
  }

  /** The exchanges of a record's `archive`, each with the SHA-256 of its body. */
  readExchanges(path: string): Exchange<string>[] {
    return JSON.parse(this.read(path)?.toString() ?? '[]');
  }

  /** Gives the list that names them. */
  #writeBodies(attachment: Uint8Array): string {
    const listed = unpackExchanges(attachment).map((exchange): Exchange<string> => {
      const sha256 = createHash('sha256').update(exchange.body).digest('hex');
      if (!existsSync(join(this.dir, bodyPath(sha256)))) this.#write(bodyPath(sha256), exchange.body);
      return { ...exchange, body: sha256 };
    });
    return JSON.stringify(listed);
  }

  #write(path: string, data: string | Uint8Array): string {
    this.versions.setAside(path);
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
