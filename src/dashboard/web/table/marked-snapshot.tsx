/** A loaded page, without its scripts, in which rows are marked and a click picks an element. */

import type { ReactNode } from 'react';
import { useEffect, useState } from 'react';
import type { Preview } from '../../api/previews.js';
import { useWidth } from '../parts/width.js';

interface Props {
  readonly preview: Preview;
  /** The selector of what to mark. */
  readonly marked?: string;
  pick(element: Element): void;
}

/** Smaller text could not be clicked, so on a narrow screen the page is laid out narrower. */
const LEAST_SCALE = 0.6;
const MARK = 'data-dowser-marked';
const STYLE = `[${MARK}] { outline: 2px solid #0a6b7d !important; outline-offset: -1px }
  body * { cursor: crosshair !important; pointer-events: auto !important }
  body :hover:not(:has(:hover)) { outline: 3px solid #e8a000 !important }`;

export function MarkedSnapshot({ preview, marked, pick }: Props): ReactNode {
  const [ref, room] = useWidth();
  const [page, setPage] = useState<Document | null>(null);
  const width = Math.min(preview.width, room / LEAST_SCALE || preview.width);
  const scale = room ? Math.min(1, room / width) : 1;

  useEffect(() => {
    const onClick = (event: MouseEvent): void => {
      event.preventDefault();
      pick(event.target as Element);
    };
    page?.addEventListener('click', onClick, true);
    return () => page?.removeEventListener('click', onClick, true);
  }, [page, pick]);

  useEffect(() => {
    const rows = page && marked ? [...page.querySelectorAll(marked)] : [];
    for (const row of rows) row.setAttribute(MARK, '');
    const top = rows[0]?.getBoundingClientRect().top ?? 0;
    if (top < 0 || top > (page?.defaultView?.innerHeight ?? 0) / 2) page?.defaultView?.scrollBy(0, top - 100);
    return () => {
      for (const row of rows) row.removeAttribute(MARK);
    };
  }, [page, marked]);

  function prepare(loaded: Document | null): void {
    loaded?.head.append(Object.assign(loaded.createElement('style'), { textContent: STYLE }));
    setPage(loaded);
  }

  return (
    <div className="snapshot" ref={ref}>
      <iframe
        title="The page"
        sandbox="allow-same-origin"
        src={`/api/previews/${preview.id}/snapshot`}
        onLoad={({ currentTarget }) => prepare(currentTarget.contentDocument)}
        style={{ width, height: `${100 / scale}%`, transform: `scale(${scale})`, colorScheme: 'light' }}
      />
    </div>
  );
}
