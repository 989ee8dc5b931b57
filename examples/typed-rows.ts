// Appends the products of a listing to products.jsonl as they are found. Run it again to go on after a stop or a crash.
import { appendFileSync, existsSync } from 'node:fs';
import { crawl, type RowOf, resume } from 'dowser';

const [url = 'https://shop.example/'] = process.argv.slice(2);
const out = 'storage/products';
const extract = { name: { selector: 'h2', type: 'text' }, price: { selector: '.price', type: 'number' } } as const;

const pages = existsSync(out)
  ? resume<RowOf<typeof extract>>(out)
  : crawl({ seeds: [url], out, scope: 'listing', item: '.product', extract });

// A page comes at least once. After a crash it may come twice, so a real table would have a key.
for await (const { items = [] } of pages) {
  for (const { name, price } of items) {
    appendFileSync('products.jsonl', `${JSON.stringify({ name, cents: price && Math.round(price * 100) })}\n`);
  }
}
