/** The small parts of large packages that the build has copied into `dist/vendor/`. See `scripts/vendor.mjs`. */
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

export const vendorPath = (name: string): string => fileURLToPath(new URL(`./vendor/${name}`, import.meta.url));

/** Loads a module or a JSON file. */
export const vendored = <T>(name: string): T => createRequire(import.meta.url)(vendorPath(name));
