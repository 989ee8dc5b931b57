/** Finds a list that draws only the rows near its window, so that one picture of it would be mostly blank. */

/** In CSS pixels. */
export interface RecyclingBox {
  /** Where its window begins and ends on the screen. */
  readonly top: number;
  readonly bottom: number;
  /** How far it scrolls. */
  readonly room: number;
}

/** A list this many windows long has rows to spare. */
const MIN_WINDOWS = 2;
const SAMPLED_POINTS = [0.3, 0.45, 0.6, 0.75, 0.9];

let found: { readonly box: Element; readonly start: number } | undefined;

/** The page itself, or else the largest pane that scrolls in its place. */
function scrollerAmong(elements: readonly Element[]): Element | undefined {
  const page = document.scrollingElement;
  if (page && page.scrollHeight > innerHeight + 1) return page;
  const isPane = (element: Element): boolean =>
    element.clientWidth > innerWidth / 2 &&
    element.clientHeight > innerHeight / 2 &&
    /auto|scroll/.test(getComputedStyle(element).overflowY);
  return elements.filter(isPane).sort((a, b) => b.scrollHeight - a.scrollHeight)[0];
}

export async function scrollBoxTo(top: number | undefined, drawn: () => Promise<void>): Promise<number> {
  found?.box.scrollTo({ top: top ?? found.start, behavior: 'instant' });
  await drawn();
  return found?.box.scrollTop ?? 0;
}

/** Scrolls away and back, to see whether the text that was in the window leaves the document meanwhile. */
export async function findRecycling(
  elements: readonly Element[],
  drawn: () => Promise<void>,
): Promise<RecyclingBox | undefined> {
  const box = scrollerAmong(elements);
  if (!box || box.scrollHeight < MIN_WINDOWS * box.clientHeight) return undefined;
  const rect =
    box === document.scrollingElement ? new DOMRect(0, 0, innerWidth, innerHeight) : box.getBoundingClientRect();
  const [top, bottom] = [Math.max(0, Math.ceil(rect.top)), Math.min(innerHeight, Math.floor(rect.bottom))];
  const rows = SAMPLED_POINTS.flatMap(
    (share) =>
      document.elementFromPoint(rect.left + rect.width / 2, top + share * (bottom - top))?.textContent.trim() || [],
  );
  const room = box.scrollHeight - box.clientHeight;
  found = { box, start: box.scrollTop };
  // Short of the end, where a feed would load more.
  await scrollBoxTo(Math.min(room - box.clientHeight / 2, 4 * box.clientHeight), drawn);
  const text = box.textContent;
  const isRecycling = 2 * rows.filter((row) => !text.includes(row)).length > rows.length;
  await scrollBoxTo(undefined, drawn);
  return isRecycling ? { top, bottom, room } : undefined;
}
