/** The one place that loads SQLite's binding. */
import { createRequire } from 'node:module';
import type Sqlite from 'better-sqlite3';
import { CrawlError, causeOf } from '../errors.js';

/**
 * better-sqlite3 13 ships its binaries, but they need Node-API 10 and crash an older Node. That gets version 12, from
 * `scripts/install-sqlite.mjs`.
 */
const BINDING =
  Number(process.versions.napi) >= 10
    ? {
        name: 'better-sqlite3',
        remedy: 'install Dowser again under this Node, with --ignore-scripts and its optional dependencies',
      }
    : {
        name: '../../node_modules/.sqlite-12/node_modules/better-sqlite3',
        remedy: 'use Node 22.14 or later, or else install Dowser again with install scripts on and a C++ compiler',
      };

let loaded: typeof Sqlite | undefined;

function load(): typeof Sqlite {
  try {
    const Binding: typeof Sqlite = createRequire(import.meta.url)(BINDING.name);
    // The binary is loaded for the first database.
    new Binding(':memory:').close();
    return Binding;
  } catch (error) {
    const cause = causeOf(error).replace(/\W*Tried:$/, '');
    throw new CrawlError(`SQLite cannot be loaded on Node ${process.versions.node} (${cause}); ${BINDING.remedy}`);
  }
}

export function openSqlite(path: string, options?: Sqlite.Options): Sqlite.Database {
  loaded ??= load();
  return new loaded(path, options);
}
