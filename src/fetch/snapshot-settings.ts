import type { Options } from '../config/options.js';

/** What is captured of a page besides its HTML. Plain JSON. */
export interface SnapshotSettings extends Pick<Options, 'screenshot' | 'mhtml' | 'archive' | 'trace'> {
  /** Each page must be a full browser load, with its images and fonts. */
  readonly needsFullLoads: boolean;
  /** The names, in lower case, of the headers that no capture may hold. */
  readonly secretHeaders: readonly string[];
}

const CREDENTIAL_HEADERS = ['cookie', 'set-cookie', 'authorization', 'proxy-authorization'];

export function snapshotSettingsOf({
  onPage,
  screenshot,
  mhtml,
  archive,
  trace,
  headers = {},
}: Options): SnapshotSettings {
  return {
    screenshot,
    mhtml,
    archive,
    trace,
    needsFullLoads: Boolean(onPage || screenshot || mhtml || archive || trace),
    secretHeaders: [...CREDENTIAL_HEADERS, ...Object.keys(headers).map((name) => name.toLowerCase())],
  };
}
