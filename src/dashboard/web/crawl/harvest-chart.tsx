/** A crawl's yield against its visits: the share on the topic, or without a topic the share that was saved. */
import { type ReactNode, useState } from 'react';
import type { HarvestPoint } from '../../harvest.js';
import { counted, number, percent } from '../format.js';
import { Card } from '../parts/notes.js';
import { useWidth } from '../parts/width.js';
import { useCrawlData } from './context.js';

const HEIGHT = 268;
const MARGIN = { left: 42, right: 12, top: 10, bottom: 24 };
const PIXELS_PER_TICK = 90;

/** Multiples of 1, 2 or 5 times a power of ten, from 0 up to `end`. */
function ticksUpTo(end: number, most: number): number[] {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(end / most)));
  const step = power * ([1, 2, 5].find((each) => each * power * most >= end) ?? 10);
  return Array.from({ length: Math.floor(end / step) + 1 }, (_, index) => index * step);
}

export function HarvestChart(): ReactNode {
  const all = useCrawlData<{ points: HarvestPoint[] }>('harvest').data?.points ?? [];
  const [ref, width] = useWidth();
  const [pointerX, setPointerX] = useState<number>();
  const hasTopic = all.at(-1)?.harvestRate !== undefined;
  const points = all.map(({ visits, saved, harvestRate = 0 }) => ({
    visits,
    share: hasTopic ? harvestRate : saved / visits,
  }));
  const end = points.at(-1)?.visits ?? 1;
  const x = (visits: number): number => MARGIN.left + (visits / end) * (width - MARGIN.left - MARGIN.right);
  const y = (share: number): number => MARGIN.top + (1 - share) * (HEIGHT - MARGIN.top - MARGIN.bottom);
  const line = points.map(({ visits, share }) => `${x(visits)},${y(share)}`).join(' ');
  const marked = points.find(({ visits }) => x(visits) >= (pointerX ?? width)) ?? points.at(-1);
  const reading =
    marked &&
    `${percent(marked.share)} ${hasTopic ? 'on the topic' : 'saved'} after ${counted(marked.visits, 'visit')}`;
  return (
    <Card title="Harvest rate" aside={reading}>
      <div ref={ref} className="chart" style={{ height: HEIGHT }}>
        {marked && width ? (
          <svg
            role="img"
            aria-label={`Harvest rate: ${reading}`}
            width={width}
            height={HEIGHT}
            onPointerMove={({ clientX, currentTarget }) =>
              setPointerX(clientX - currentTarget.getBoundingClientRect().left)
            }
            onPointerLeave={() => setPointerX(undefined)}
          >
            {[0, 0.25, 0.5, 0.75, 1].map((share) => (
              <g key={share}>
                <line x1={x(0)} x2={x(end)} y1={y(share)} y2={y(share)} />
                <text x={MARGIN.left - 8} y={y(share) + 4} textAnchor="end">
                  {percent(share)}
                </text>
              </g>
            ))}
            {ticksUpTo(end, Math.max(2, width / PIXELS_PER_TICK)).map((visits) => (
              <text key={visits} x={x(visits)} y={HEIGHT - 4} textAnchor="middle">
                {number(visits)}
              </text>
            ))}
            <polygon points={`${x(points[0]?.visits ?? 0)},${y(0)} ${line} ${x(end)},${y(0)}`} />
            <polyline points={line} />
            <circle cx={x(marked.visits)} cy={y(marked.share)} r={4} />
          </svg>
        ) : (
          <p className="nothing">The chart begins with the first page.</p>
        )}
      </div>
    </Card>
  );
}
