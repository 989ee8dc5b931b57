/** The saved page in a frame as wide as the crawl's window was, scaled down to fit. */
import type { ReactNode } from 'react';
import type { PageDetail } from '../../api/pages.js';
import { crawlPath } from '../api.js';
import { useCrawl } from '../crawl/context.js';
import { LABELS } from '../labels.js';
import { useWidth } from '../parts/width.js';

export function Snapshot({ record, screen }: Pick<PageDetail, 'record' | 'screen'>): ReactNode {
  const { id } = useCrawl();
  const [ref, room] = useWidth();
  const { url, archive, mhtml } = record;
  const isKept = Boolean(archive ?? mhtml);
  // A page without its style sheets has no layout to keep.
  const width = isKept ? screen.viewport.width : room;
  const scale = room && width > room ? room / width : 1;
  return (
    <>
      <p className="aside faint">
        {isKept ? (
          'The page with the styles, fonts and images that the crawl kept, without its scripts.'
        ) : (
          <>
            The saved HTML, without its scripts. Its style sheets, fonts and images were not kept: crawl with “
            {LABELS.archive}” to keep them.
          </>
        )}
      </p>
      <div className="snapshot" ref={ref}>
        <iframe
          key={url}
          title="Snapshot"
          sandbox=""
          src={`/api${crawlPath(id, 'snapshot', { url })}`}
          style={{ width, height: `${100 / scale}%`, scale, colorScheme: screen.colorScheme }}
        />
      </div>
    </>
  );
}
