// Keeps only the pages with a hundred words or more, and prints each one's Markdown.
import { crawl } from 'dowser';

const [url = 'https://example.com/'] = process.argv.slice(2);

const pages = crawl({
  seeds: [url],
  maxPages: 50,
  onRecord: ({ mainText = '' }) => mainText.split(/\s+/).length >= 100,
});

for await (const page of pages) console.log(`<!-- ${page.url} -->\n${page.markdown}\n`);
