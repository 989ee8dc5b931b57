import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** A font that is unlike the browser's default. */
export const FONT = {
  type: 'font/ttf',
  body: readFileSync(createRequire(import.meta.url).resolve('pdfjs-dist/standard_fonts/LiberationSans-BoldItalic.ttf')),
};
