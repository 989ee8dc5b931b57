/** Notices that a site has replaced a script and kept its address. Pure. */
import { LRUCache } from 'lru-cache';

const MAX_SCRIPTS = 500;

/** The digest of each script that a page loaded, by the script's address. */
export type ScriptDigests = ReadonlyMap<string, string>;

interface Version {
  readonly digest: string;
  /** The loads on which the script was as before, less those on which it had changed. */
  readonly stability: number;
}

export type SavedScriptVersions = readonly (readonly [string, Version])[];

export class ScriptVersions {
  readonly #versions = new LRUCache<string, Version>({ max: MAX_SCRIPTS });

  constructor(saved: SavedScriptVersions = []) {
    for (const [address, version] of saved) this.#versions.set(address, version);
  }

  /** True if a script was replaced. One that differs on most loads holds a time or a token, and does not count. */
  note(digests: ScriptDigests): boolean {
    let isReplaced = false;
    for (const [address, digest] of digests) {
      const known = this.#versions.get(address);
      const hasChanged = known !== undefined && known.digest !== digest;
      isReplaced ||= hasChanged && known.stability >= 0;
      this.#versions.set(address, { digest, stability: known ? known.stability + (hasChanged ? -1 : 1) : 0 });
    }
    return isReplaced;
  }

  save(): SavedScriptVersions {
    return [...this.#versions];
  }
}
