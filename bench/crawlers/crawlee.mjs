// The baseline: Crawlee's PlaywrightCrawler as its guides use it, on the same browser.
// usage: <url> <concurrency> [pattern of the URLs to follow]
import { chromium } from 'playwright';
import { requireBrowser } from '../../dist/fetch/browser/find.js';
import { crawlee } from '../../dist/fetch/crawlee.js';

const [url, concurrency, scope] = [process.argv[2], Number(process.argv[3]), process.argv[4]];
const executablePath = await requireBrowser();
crawlee.log.setLevel(crawlee.LogLevel.WARNING);

// Crawlee's own proxy stays closed, and it makes no fingerprints. Both spare it work.
const launcher = {
  name: () => 'chromium',
  launch: (options) => chromium.launch({ ...options, executablePath, proxy: undefined }),
  launchPersistentContext: (dir, options) =>
    chromium.launchPersistentContext(dir, { ...options, executablePath, proxy: undefined }),
};

await new crawlee.PlaywrightCrawler({
  launchContext: { launcher },
  browserPoolOptions: { useFingerprints: false },
  minConcurrency: concurrency,
  maxConcurrency: concurrency,
  preNavigationHooks: [(_context, going) => Object.assign(going, { waitUntil: 'networkidle' })],
  async requestHandler({ page, request, enqueueLinks, pushData }) {
    const read = () => ({
      html: document.documentElement.outerHTML,
      text: document.body.textContent,
      links: [...document.links].map(({ href }) => href),
    });
    await pushData({ url: request.url, ...(await page.evaluate(read)) });
    await enqueueLinks(scope ? { regexps: [new RegExp(scope)] } : {});
  },
}).run([url]);
