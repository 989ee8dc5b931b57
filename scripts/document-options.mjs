// Gives each option its help as a doc comment, so that an editor shows what the schema and `--help` say.

import { readFileSync, writeFileSync } from 'node:fs';

const FILE = 'dist/config/options.d.ts';
const DECLARATION = 'export type CrawlOptions = z.input<typeof schema>;';

export async function documentOptions() {
  const { helpByKey } = await import('../dist/config/options.js');
  const members = Object.entries(helpByKey()).map(([key, help]) => {
    if (!help) throw new Error(`the option ${key} has no help`);
    const sentence = `${help[0].toUpperCase()}${help.slice(1)}.`.replaceAll('@', '\\@');
    return `    /** ${sentence} */\n    ${key}?: z.input<typeof schema>['${key}'];\n`;
  });
  const text = readFileSync(FILE, 'utf8');
  if (!text.includes(DECLARATION)) throw new Error(`${FILE} does not declare CrawlOptions as expected`);
  writeFileSync(
    FILE,
    text.replace(DECLARATION, () => `export type CrawlOptions = {\n${members.join('')}};`),
  );
}
