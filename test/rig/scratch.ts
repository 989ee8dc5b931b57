import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from './cleanup.js';

/** A folder that is removed when the test ends. */
export function scratch() {
  const dir = mkdtempSync(join(tmpdir(), 'dowser-test-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
  return dir;
}
