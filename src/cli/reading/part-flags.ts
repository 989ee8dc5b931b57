import type { Command } from 'commander';
import { selector } from '../../config/selectors.js';
import { checked, repeated } from './stored.js';

/** `--content` and `--drop`, which `get` and `export` share. */
export function addPartFlags(command: Command): void {
  const selectors = repeated(checked(selector()));
  command
    .option('--content <selector>', 'the part of a page to keep, in place of its main content (repeatable)', selectors)
    .option('--drop <selector>', 'a part of a page to leave out (repeatable)', selectors);
}
