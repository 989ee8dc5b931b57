/** The files of a crawl. Each is written whole before the transaction that names it, and moved into place within it. */

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { extension } from 'mime-types';
import type { Attachments, FileCapture, PageCapture } from '../model.js';
import { fileStem } from '../urls/file-names.js';
import { bodyPath, type Exchange, unpackExchanges } from './exchanges.js';
import { Versions } from './versions.js';

/** Within the crawl's folder. */
export type FilePaths = { readonly [kind in keyof Attachments | 'file']?: string };

/** The CRC-32 of each file, by its path. */
export type Checksums = Readonly<Record<string, number>>;

/** Files that are written whole, and not yet in their places. */
export interface StagedFiles {
  readonly paths: FilePaths;
  readonly checksums: Checksums;
  /** Moves them into place. Call before the transaction that names them ends. */
  publish(): void;
  /** Removes what has not been published. */
  discard(): void;
}

const STAGING = 'staging';
const PLACES: Record<keyof Attachments, readonly [folder: string, ending: string]> = {
  screenshot: ['screenshots', 'png'],
  mhtml: ['mhtml', 'mhtml'],
  pdf: ['pdfs', 'pdf'],
  snapshot: ['snapshots', 'html'],
  trace: ['traces', 'zip'],
  archive: ['archive', 'json'],
};

type Contents = Map<string, string | Uint8Array>;

function addCapture(contents: Contents, url: string, capture: PageCapture | FileCapture): string {
  const isPage = capture.kind === 'page';
  const ending = isPage ? 'html' : extension(capture.headers['content-type'] ?? '') || 'bin';
  const path = `${isPage ? 'pages' : 'files'}/${fileStem(url)}.${ending}`;
  // The mark outranks the page's own <meta charset>, so that a GBK page opens rightly as the UTF-8 it now is.
  contents.set(path, isPage ? `\uFEFF${capture.html}` : capture.body);
  return path;
}

export class Files {
  readonly versions: Versions;
  #staged = 0;

  constructor(private readonly dir: string) {
    this.versions = new Versions(dir);
  }

  /** A page or a file, with its attachments. */
  stageCapture(url: string, capture: PageCapture | FileCapture): StagedFiles {
    const contents: Contents = new Map();
    const file = addCapture(contents, url, capture);
    return this.#stage(contents, { file, ...this.#addAttachments(contents, fileStem(url), capture.attachments) });
  }

  /** The evidence of a failed attempt, which its number keeps apart from that of another. */
  stageEvidence(url: string, attachments: Attachments | undefined, attempt: number): StagedFiles {
    const contents: Contents = new Map();
    return this.#stage(contents, this.#addAttachments(contents, `${fileStem(url)}.failed-${attempt}`, attachments));
  }

  /** Call with the folder's lock held. A kill may have left staged files behind. */
  clearStaging(): void {
    rmSync(join(this.dir, STAGING), { recursive: true, force: true });
  }

  /** Removes files that no record came to name. */
  remove(paths: readonly string[]): void {
    for (const path of paths) rmSync(join(this.dir, path), { force: true });
  }

  /** Undefined if the file has been deleted. */
  read(path: string): Buffer | undefined {
    return existsSync(join(this.dir, path)) ? readFileSync(join(this.dir, path)) : undefined;
  }

  /** Whether each file is there as it was written. */
  areWhole(checksums: Checksums): boolean {
    return Object.entries(checksums).every(([path, checksum]) => {
      const bytes = this.read(path);
      return bytes !== undefined && crc32(bytes) === checksum;
    });
  }

  /** The exchanges of a record's `archive`, each with the SHA-256 of its body. */
  readExchanges(path: string): Exchange<string>[] {
    return JSON.parse(this.read(path)?.toString() ?? '[]');
  }

  #addAttachments(contents: Contents, stem: string, attachments: Attachments = {}): FilePaths {
    const entries = Object.entries(attachments).flatMap(([kind, bytes]) => {
      if (!bytes) return [];
      const [folder, ending] = PLACES[kind as keyof Attachments];
      const path = `${folder}/${stem}.${ending}`;
      contents.set(path, kind === 'archive' ? this.#addBodies(contents, bytes) : bytes);
      return [[kind, path]];
    });
    return Object.fromEntries(entries);
  }

  /** Gives the list that names them. */
  #addBodies(contents: Contents, attachment: Uint8Array): string {
    const listed = unpackExchanges(attachment).map((exchange): Exchange<string> => {
      const sha256 = createHash('sha256').update(exchange.body).digest('hex');
      if (!existsSync(join(this.dir, bodyPath(sha256)))) contents.set(bodyPath(sha256), exchange.body);
      return { ...exchange, body: sha256 };
    });
    return JSON.stringify(listed);
  }

  #stage(contents: Contents, paths: FilePaths): StagedFiles {
    const staged = new Map<string, string>();
    const checksums: Record<string, number> = {};
    for (const [path, given] of contents) {
      const data = typeof given === 'string' ? Buffer.from(given) : given;
      checksums[path] = crc32(data);
      const temporary = `${STAGING}/${this.#staged++}`;
      mkdirSync(join(this.dir, STAGING), { recursive: true });
      writeFileSync(join(this.dir, temporary), data);
      staged.set(path, temporary);
    }
    const publish = (): void => {
      for (const [path, temporary] of staged) {
        this.versions.setAside(path);
        mkdirSync(dirname(join(this.dir, path)), { recursive: true });
        renameSync(join(this.dir, temporary), join(this.dir, path));
        staged.delete(path);
      }
    };
    return { paths, checksums, publish, discard: () => this.remove([...staged.values()]) };
  }
}
