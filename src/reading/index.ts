/** The library's ways to use a crawl. */
export type { RecordFilter } from '../store/records.js';
export { openCrawl, type StoredCrawl } from './stored-crawl.js';
