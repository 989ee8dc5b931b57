/** The `assets` folder of an offline copy. Each file is written once, however many pages show it. */
import { createHash } from 'node:crypto';
import { extension } from 'mime-types';
import { ScratchSet } from '../../store/scratch.js';
import type { AssetFolder } from '../static/assets.js';

export interface SiteFile {
  /** From the top of the copy. */
  readonly path: string;
  readonly content: Uint8Array | string;
}

export class AssetFiles implements AssetFolder {
  readonly #written = new ScratchSet();
  readonly #fresh: SiteFile[] = [];

  add(key: string, type: string, content: () => SiteFile['content'] | undefined): string {
    const path = `assets/${createHash('sha256').update(key).digest('hex').slice(0, 20)}.${extension(type) || 'bin'}`;
    if (!this.#written.add(path)) return path;
    const made = content();
    if (made !== undefined) this.#fresh.push({ path, content: made });
    return path;
  }

  /** Those added since the last call. */
  take(): SiteFile[] {
    return this.#fresh.splice(0);
  }

  close(): void {
    this.#written.close();
  }
}
