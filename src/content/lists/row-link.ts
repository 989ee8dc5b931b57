import type { Item } from '../../model.js';

const isPageAddress = (value: unknown): value is string =>
  typeof value === 'string' &&
  /^https?:\/\/\S+$/.test(value) &&
  !/\.(png|jpe?g|gif|webp|avif|svg)([?#]|$)/i.test(value);

/** The address of a row's own page: its `link`, or else its first address that is no picture's. */
export const linkOfRow = (item: Item): string | undefined => [item.link, ...Object.values(item)].find(isPageAddress);
