import { Readable } from 'node:stream';
import { ZipFile } from 'yazl';
import { ExportFolder } from './folder.js';
import type { Selection } from './selection.js';
import { OfflineCopy } from './site/copy.js';

export async function writeSiteFolder(selection: Selection, dir: string): Promise<void> {
  const folder = new ExportFolder(dir, selection, 'site');
  for (const { path, content } of new OfflineCopy(selection).files()) await folder.write(path, content);
  await folder.finish();
}

export async function* siteZip(selection: Selection): AsyncGenerator<Uint8Array> {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  const files = new OfflineCopy(selection).files();
  // A file is made when the one before it is begun, so that no more than two are in memory.
  function addNext(): void {
    try {
      const { done, value } = files.next();
      if (done) zip.end();
      else {
        zip.addReadStreamLazy(value.path, (give) => {
          give(null, Readable.from(Buffer.from(value.content)));
          setImmediate(addNext);
        });
      }
    } catch (error) {
      output.destroy(error as Error);
    }
  }
  addNext();
  try {
    yield* output;
  } finally {
    files.return(undefined);
  }
}
