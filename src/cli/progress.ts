/** A running crawl's progress: one live line on a terminal, a plain line now and then when piped. */
import type { RunningCrawl } from '../crawl/running-crawl.js';
import type { Progress } from '../crawl/status.js';
import { inert } from '../text/inert.js';
import { clock, number, say } from './terminal.js';

const LIVE_MS = 250;
const PIPED_MS = 5000;
const CLEAR_LINE = '\r\x1b[K';

export function progressLine({ states, pagesPerSecond, elapsedMs, msLeft, harvestRate }: Progress): string {
  const counts = (['done', 'failed', 'discarded', 'processing', 'waiting'] as const).map(
    (state) => `${number(states[state])} ${state}`,
  );
  const remaining = msLeft ? `, about ${clock(msLeft)} left` : '';
  const harvest = harvestRate === undefined ? '' : ` | ${Math.round(100 * harvestRate)}% on topic`;
  return `${counts.join(', ')}${harvest} | ${pagesPerSecond.toFixed(1)} pages/s | ${clock(elapsedMs)}${remaining}`;
}

/** Gives the function that ends the display. */
export function showProgress(crawl: RunningCrawl): () => void {
  const isLive = process.stderr.isTTY && process.env.TERM !== 'dumb';
  const clear = (): void => void (isLive && process.stderr.write(CLEAR_LINE));
  const tell = (text: string): void => {
    clear();
    say(text);
  };
  const draw = (): void => {
    const progress = crawl.progress();
    if (!progress) return;
    if (isLive)
      process.stderr.write(CLEAR_LINE + inert(progressLine(progress)).slice(0, (process.stderr.columns || 200) - 1));
    else say(progressLine(progress));
  };
  crawl.on('notice', ({ url, message }) => tell(`${url}: ${message}`));
  crawl.on('settled', ({ state, url, reason, message }) => {
    if (state === 'failed') tell(`failed ${url} (${reason}: ${message})`);
  });
  const timer = setInterval(draw, isLive ? LIVE_MS : PIPED_MS);
  return () => {
    clearInterval(timer);
    clear();
  };
}
