/** The saved pages as nested tiles: a folder's area is its number of pages, and a tile's colour is its relevance. */
import { type HierarchyRectangularNode, hierarchy, treemap, treemapSquarify } from 'd3-hierarchy';
import type { ReactNode } from 'react';
import { useEffect, useRef } from 'react';
import { Link } from 'react-router';
import type { MapNode } from '../../site-map.js';
import { crawlPath } from '../api.js';
import { counted, number, percent, readableName, readableUrl } from '../format.js';
import { Card, Empty, Loaded } from '../parts/notes.js';
import { Foreign } from '../parts/text.js';
import { useWidth } from '../parts/width.js';
import { useViewState } from '../view-state.js';
import { useCrawl, useCrawlData } from './context.js';
import { SAVED } from './filters.js';

type Placed = HierarchyRectangularNode<MapNode>;

const HEIGHT = 600;
const LABEL_HEIGHT = 24;
/** The most of a folder that goes to the pages it cannot show, beside those that it does. */
const REST_SHARE = 0.1;
/** The colours end at the best tile, since few pages come near a relevance of 1, but at no less than this. */
const LOWEST_TOP = 0.2;

const rowsPath = (id: string, folder: string): string => crawlPath(id, 'pages', { folder, state: SAVED });

function layOut(root: MapNode, width: number): Placed[] {
  const areas = new Map([[root, 1]]);
  const tree = hierarchy(root).eachBefore(({ data: folder }) => {
    const { children = [] } = folder;
    const shown = folder.pages - (children.find(({ kind }) => kind === 'rest')?.pages ?? 0);
    const rest = Math.min(folder.pages - shown, Math.ceil(shown * REST_SHARE));
    const perPage = (areas.get(folder) ?? 0) / (shown + rest);
    for (const child of children) areas.set(child, perPage * (child.kind === 'rest' ? rest : child.pages));
  });
  tree.sum((node) => (node.children ? 0 : (areas.get(node) ?? 0)));
  return treemap<MapNode>()
    .tile(treemapSquarify.ratio(1))
    .size([width, HEIGHT])
    .paddingInner(2)
    .paddingOuter(({ depth }) => (depth ? 3 : 0))
    .paddingTop(({ depth, y0, y1 }) => (depth ? (y1 - y0 > 2 * LABEL_HEIGHT ? LABEL_HEIGHT : 3) : 0))
    .round(true)(tree)
    .descendants()
    .slice(1);
}

function Tile({ node: { data, parent, x0, x1, y0, y1 }, highest }: { node: Placed; highest: number }): ReactNode {
  const { id } = useCrawl();
  const { url, kind, pages, relevance, title, children } = data;
  const path = readableName(url.slice(parent?.data.url.length)) || '/';
  const { name, to } = {
    page: { name: title || path, to: crawlPath(id, 'page', { url }) },
    folder: { name: `${path} · ${number(pages)}`, to: crawlPath(id, 'map', { prefix: url }) },
    rest: { name: `${number(pages)} more`, to: rowsPath(id, url) },
  }[kind];
  const label = `${name}${relevance === undefined ? '' : `, relevance ${relevance.toFixed(2)}`}`;
  const [width, height] = [x1 - x0, y1 - y0];
  const lines = children ? Number(height > 2 * LABEL_HEIGHT) : Math.floor((height - 8) / 15);
  const share = relevance === undefined ? 0.15 : relevance / highest;
  const style = { left: x0, top: y0, width, height, '--share': percent(share) };
  return (
    <Link
      className={children ? 'tile group' : 'tile'}
      {...{ to, style }}
      aria-label={label}
      title={`${label}\n${readableUrl(url)}`}
    >
      {width > 44 && lines > 0 && (
        <span style={{ WebkitLineClamp: lines }}>
          <Foreign text={name} />
        </span>
      )}
    </Link>
  );
}

function Breadcrumbs({ url }: { url: string }): ReactNode {
  const { id } = useCrawl();
  const steps = [...url.matchAll(/(?:^https?:\/\/)?([^/]*\/)/g)];
  const nav = useRef<HTMLElement>(null);
  const shownUrl = useRef(url);
  // The tile that was opened is gone, so the folder's name takes the focus.
  useEffect(() => {
    if (shownUrl.current !== url) nav.current?.querySelector<HTMLElement>('a:last-child')?.focus();
    shownUrl.current = url;
  }, [url]);
  return (
    <nav ref={nav} className="breadcrumbs" aria-label="Folders">
      <Link to={crawlPath(id, 'map')}>All pages</Link>
      {steps.map(({ 0: whole, 1: name = '', index }) => (
        <Link key={index} to={crawlPath(id, 'map', { prefix: url.slice(0, index + whole.length) })}>
          {readableName(name.slice(0, -1))}
        </Link>
      ))}
    </nav>
  );
}

function Tiles({ root }: { root: MapNode }): ReactNode {
  const { id } = useCrawl();
  const [ref, width] = useWidth();
  const placed = layOut(root, width);
  const highest = Math.max(LOWEST_TOP, ...placed.map(({ data }) => data.relevance ?? 0));
  const legend = (
    <span className="row wrapping">
      <Link to={rowsPath(id, root.url)}>List the {counted(root.pages, 'saved page')}</Link> ·
      {root.relevance === undefined ? (
        ' a crawl with a topic is coloured by relevance'
      ) : (
        <>
          {' '}
          relevance 0 <span className="scale" /> {highest.toFixed(2)}
        </>
      )}
    </span>
  );
  return (
    <Card title={<Breadcrumbs url={root.url} />} aside={legend}>
      <div ref={ref} className="map" style={{ height: HEIGHT }}>
        {placed.map((node) => (
          <Tile key={`${node.data.kind} ${node.data.url}`} {...{ node, highest }} />
        ))}
      </div>
    </Card>
  );
}

export function SiteMap(): ReactNode {
  const { prefix } = useViewState().query;
  return (
    <Loaded answer={useCrawlData<MapNode>('map', { prefix }, 5000)}>
      {(root) =>
        root.pages ? <Tiles root={root} /> : <Empty title="Nothing to map">No page has been saved here.</Empty>
      }
    </Loaded>
  );
}
