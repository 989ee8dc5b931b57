// Listens to the requests that each page makes to its API, and prints how each was answered.
import { crawl, openCrawl } from 'dowser';

interface Call {
  path: string;
  status: number;
}

const [url = 'https://shop.example/'] = process.argv.slice(2);

const running = crawl<Call>({
  seeds: [url],
  maxPages: 20,
  beforeLoad(page, { pushData }) {
    page.on('response', (response) => {
      const { pathname } = new URL(response.url());
      if (pathname.startsWith('/api/')) pushData({ path: pathname, status: response.status() });
    });
  },
});
await running.finished;

using stored = openCrawl<Call>(running.dir);
for (const { pageUrl, path, status } of stored.items()) console.log(status, path, 'from', pageUrl);
