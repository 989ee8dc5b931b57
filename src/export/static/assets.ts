/** Gives a page's resources new addresses: files in a folder, or else `data:` URLs within the page. */
import { isUtf8 } from 'node:buffer';
import { decodeBody, mediaType } from '../../extract/parse.js';
import { rewriteCss, type Use } from './css.js';
import type { Resource, Resources } from './resources.js';

/** The assets that the pages of a copy share. */
export interface AssetFolder {
  /** Gives the file's path from the top of the copy. `content` is called only for a `key` that is new. */
  add(key: string, type: string, content: () => Uint8Array | string | undefined): string | undefined;
}

/** From any file of a copy but its front page, to the top of the copy. */
export const UP = '../';
/** Bounds a page that names one large image many times. */
const MOST_EMBEDDED_BYTES = 64 * 1024 * 1024;
const MOST_NESTED_SHEETS = 8;
/** A sheet this small is not worth a request, and a moment without it. */
const SMALL_SHEET_BYTES = 4096;

export class Assets {
  #embeddedBytes = 0;

  constructor(
    readonly find: Resources,
    readonly folder?: AssetFolder,
  ) {}

  /** `top` leads from the file that will hold the address to the top of the copy. */
  addressOf(url: string, use: Use, top: string, importers: readonly string[] = []): string | undefined {
    const resource = this.find(url);
    if (!resource) return undefined;
    if (use === 'sheet') {
      if (importers.includes(resource.url) || importers.length >= MOST_NESTED_SHEETS) return undefined;
      const key = `${resource.url} ${resource.sha256}`;
      return this.place(key, 'text/css', () => this.#sheet(resource, UP, importers), top);
    }
    const type = mediaType(resource.contentType)?.essence ?? '';
    // Whatever else a server has called it, it must not open as a page.
    const safeType = /^(image|font|audio|video)\/|^text\/vtt$/.test(type) ? type : 'application/octet-stream';
    const address =
      use === 'guarded'
        ? this.#embed(safeType, resource.read())
        : this.place(resource.sha256, safeType, resource.read, top);
    return address && address + new URL(url).hash;
  }

  /** The text of a `<style>` that stands for a linked sheet. */
  styleFor(url: string, top: string): string | undefined {
    const resource = this.find(url);
    const body = resource?.read();
    if (!resource || !body) return undefined;
    if (!this.folder || body.length <= SMALL_SHEET_BYTES)
      return this.#mayEmbed(body.length) ? this.#sheet(resource, top, []) : undefined;
    return `@import url("${this.addressOf(url, 'sheet', top)}");`;
  }

  /** CSS whose addresses are relative to `base`. */
  css(css: string, base: string, top: string, importers: readonly string[] = []): string {
    return rewriteCss(css, (href, use) => {
      const url = URL.parse(href, base)?.href;
      return url && this.addressOf(url, use, top, importers);
    });
  }

  place(key: string, type: string, content: () => Uint8Array | string | undefined, top: string): string | undefined {
    if (!this.folder) return this.#embed(type, content());
    const path = this.folder.add(key, type, content);
    return path && top + path;
  }

  #sheet({ url, contentType, read }: Resource, top: string, importers: readonly string[]): string | undefined {
    const body = read();
    if (!body) return undefined;
    const text = isUtf8(body) ? new TextDecoder().decode(body) : decodeBody(body, contentType).text;
    return this.css(text, url, top, [...importers, url]);
  }

  #embed(type: string, content: Uint8Array | string | undefined): string | undefined {
    if (content === undefined || !this.#mayEmbed(content.length)) return undefined;
    const charset = typeof content === 'string' ? ';charset=utf-8' : '';
    return `data:${type}${charset};base64,${Buffer.from(content).toString('base64')}`;
  }

  #mayEmbed(bytes: number): boolean {
    if (this.#embeddedBytes + bytes > MOST_EMBEDDED_BYTES) return false;
    this.#embeddedBytes += bytes;
    return true;
  }
}
