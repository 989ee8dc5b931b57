// The peers, on the same browser: Crawlee's PlaywrightCrawler as its guides use it, and its AdaptivePlaywrightCrawler,
// which skips the browser where plain HTTP has given the same words.
// usage: <rendering|adaptive> <url> <concurrency> [pattern of the URLs to follow]
import { chromium } from 'playwright';
import { requireBrowser } from '../../dist/fetch/browser/find.js';
import { crawlee } from '../../dist/fetch/crawlee.js';

const [peer, url, concurrency, scope] = process.argv.slice(2);
const executablePath = await requireBrowser();
crawlee.log.setLevel(crawlee.LogLevel.WARNING);

// Crawlee's own proxy stays closed, and it makes no fingerprints. Both spare it work.
const launcher = {
  name: () => 'chromium',
  launch: (options) => chromium.launch({ ...options, executablePath, proxy: undefined }),
  launchPersistentContext: (dir, options) =>
    chromium.launchPersistentContext(dir, { ...options, executablePath, proxy: undefined }),
};

const shared = {
  launchContext: { launcher },
  browserPoolOptions: { useFingerprints: false },
  minConcurrency: Number(concurrency),
  maxConcurrency: Number(concurrency),
  preNavigationHooks: [(_context, going) => going && Object.assign(going, { waitUntil: 'networkidle' })],
};
const followed = scope ? { regexps: [new RegExp(scope)] } : {};

const rendering = () =>
  new crawlee.PlaywrightCrawler({
    ...shared,
    async requestHandler({ page, request, enqueueLinks, pushData }) {
      const read = () => ({
        html: document.documentElement.outerHTML,
        text: document.body.textContent,
        links: [...document.links].map(({ href }) => href),
      });
      await pushData({ url: request.url, ...(await page.evaluate(read)) });
      await enqueueLinks(followed);
    },
  });

/** Its default wants equal results, which few pages with a script give. This lets it skip the browser more often. */
function hasMostWords(plain, rendered) {
  const [found, wanted] = [plain, rendered].map(
    ({ datasetItems }) => new Set(datasetItems[0]?.item.text.match(/\S+/g)),
  );
  return [...wanted].filter((word) => !found.has(word)).length <= wanted.size / 10;
}

const adaptive = () =>
  new crawlee.AdaptivePlaywrightCrawler({
    ...shared,
    resultComparator: hasMostWords,
    async requestHandler({ request, parseWithCheerio, enqueueLinks, pushData }) {
      const select = await parseWithCheerio();
      const links = select('a[href]')
        .toArray()
        .map(({ attribs }) => URL.parse(attribs.href, request.loadedUrl)?.href);
      const html = select.html();
      select('script, style').remove();
      await pushData({ url: request.url, html, text: select('body').text(), links });
      await enqueueLinks(followed);
    },
  });

await { rendering, adaptive }[peer]().run([url]);
