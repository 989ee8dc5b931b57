import type { Options } from '../../config/options.js';

/** What is captured of a page besides its HTML. Plain JSON. */
export interface SnapshotSettings {
  /** Each page must be a full browser load, with its images and fonts. */
  readonly needsFullLoads: boolean;
}

export const snapshotSettingsOf = ({ onPage }: Options): SnapshotSettings => ({ needsFullLoads: onPage !== undefined });
