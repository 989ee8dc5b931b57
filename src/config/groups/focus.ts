/** Options that say which pages are worth keeping. */
import { option, toggle } from '../values.js';

export const focusOptions = {
  keepDuplicates: option(toggle().default(false), {
    flag: '--keep-duplicates',
    help: 'save pages whose content was saved under another URL',
  }),
};
