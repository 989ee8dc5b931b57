/** The dashboard's page: a URL for each view. */
import { createRoot } from 'react-dom/client';
import { BrowserRouter, Link, Route, Routes } from 'react-router';
import { Changes } from './crawl/changes.js';
import { CrawlFrame } from './crawl/crawl-frame.js';
import { Downloads } from './crawl/downloads.js';
import { Failures } from './crawl/failures.js';
import { Gallery } from './crawl/gallery.js';
import { Items } from './crawl/items.js';
import { Overview } from './crawl/overview.js';
import { Pages } from './crawl/pages.js';
import { Problems } from './crawl/problems.js';
import { SiteMap } from './crawl/site-map.js';
import { Crawls } from './crawls.js';
import { CrawlOptions } from './form/crawl-options.js';
import { NewCrawl } from './form/new-crawl.js';
import { Frame } from './frame.js';
import { Page } from './page/page.js';
import { Empty } from './parts/notes.js';
import { takeTokenFromAddress } from './token.js';

const notFound = (
  <Empty title="There is nothing at this address">
    <Link to="/">Go to the crawls</Link>
  </Empty>
);

takeTokenFromAddress();
// In a tab that is already open, the address of a restarted dashboard differs only in its fragment.
addEventListener('hashchange', () => takeTokenFromAddress() && location.reload());

createRoot(document.getElementById('app') as HTMLElement).render(
  // Inputs are controlled by the address, so a change of address must show at once.
  <BrowserRouter useTransitions={false}>
    <Routes>
      <Route element={<Frame />}>
        <Route index element={<Crawls />} />
        <Route path="new" element={<NewCrawl />} />
        <Route path="crawls/:id" element={<CrawlFrame />}>
          <Route index element={<Overview />} />
          <Route path="pages" element={<Pages />} />
          <Route path="page" element={<Page />} />
          <Route path="items" element={<Items />} />
          <Route path="gallery" element={<Gallery />} />
          <Route path="map" element={<SiteMap />} />
          <Route path="failures" element={<Failures />} />
          <Route path="problems" element={<Problems />} />
          <Route path="changes" element={<Changes />} />
          <Route path="export" element={<Downloads />} />
          <Route path="options" element={<CrawlOptions />} />
        </Route>
        <Route path="*" element={notFound} />
      </Route>
    </Routes>
  </BrowserRouter>,
);
