/** Lays cells that are Markdown already out as GitHub's table. Pure. */

export interface Cell {
  readonly text: string;
  readonly isHeader: boolean;
  /** How many it spans. */
  readonly rows: number;
  readonly columns: number;
}

export function cellOf(text: string, tagName: string, attribute: (name: string) => string | null | undefined): Cell {
  const span = (name: string): number => Math.max(1, Number.parseInt(attribute(name) ?? '', 10) || 1);
  return { text, isHeader: tagName === 'th', rows: span('rowspan'), columns: span('colspan') };
}

/** Wider spans are a way to say "all the columns". */
const WIDEST_SPAN = 50;

/** The places that a cell spans are left empty, so that every other cell stays in its column. */
export function tableText(rows: readonly (readonly Cell[])[]): string {
  const grid: string[][] = rows.map(() => []);
  for (const [y, row] of rows.entries()) {
    let x = 0;
    for (const cell of row) {
      while (grid[y]?.[x] !== undefined) x++;
      for (const [down, line] of grid.slice(y, y + cell.rows).entries())
        for (let right = 0; right < Math.min(cell.columns, WIDEST_SPAN); right++)
          line[x + right] = down || right ? '' : cell.text.replace(/\|/g, '\\|');
    }
  }
  const width = grid.reduce((most, { length }) => Math.max(most, length), 0);
  const line = (cells: readonly string[] = [], blank = ''): string =>
    `| ${Array.from({ length: width }, (_, x) => cells[x] ?? blank).join(' | ')} |`;
  const header = rows[0]?.at(-1)?.isHeader ? grid.shift() : [];
  return [
    line(header),
    line([], '---'),
    ...grid.filter((cells) => cells.some(Boolean)).map((cells) => line(cells)),
  ].join('\n');
}
