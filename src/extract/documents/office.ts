/** The text, headings and links of a Word, PowerPoint, Excel, OpenDocument, RTF or EPUB file. */
import { type Block, formatFromBytes, type Inline, toDocument } from '@firecrawl/anydoc';
import type { DocumentJob, DocumentPart } from './job.js';

class TextCollector {
  readonly headings: string[] = [];
  readonly links: { href: string; text: string }[] = [];

  /** A line for each paragraph, list item and row of a table. */
  linesOf(blocks: readonly Block[] = []): string[] {
    return blocks.flatMap(({ level, content, text, list, table, blocks: quoted }) => {
      if (list) return list.items.flatMap((item) => this.linesOf(item.blocks));
      if (table) return table.grid.map((row) => row.map(({ cell }) => this.linesOf(cell?.blocks).join(' ')).join('\t'));
      if (quoted) return this.linesOf(quoted);
      const line = text ?? this.#textOf(content);
      if (level && line.trim()) this.headings.push(line.trim());
      return line;
    });
  }

  #textOf(inlines: readonly Inline[] = []): string {
    const parts = inlines.map(({ kind, text, content, target }) => {
      const shown = kind === 'lineBreak' ? '\n' : (text ?? this.#textOf(content));
      if (target && target.kind !== 'anchor') this.links.push({ href: target.value, text: shown });
      return shown;
    });
    return parts.join('');
  }
}

/** A ZIP file that is no document has no parts. */
export async function* partsOf({ body }: DocumentJob): AsyncGenerator<DocumentPart> {
  const format = formatFromBytes(body);
  if (!format) return;
  const { blocks, notes } = await toDocument(body, format);
  const collector = new TextCollector();
  const lines = collector.linesOf([...blocks, ...notes.flatMap((note) => note.blocks)]);
  const text = lines.flatMap((line) => line.trimEnd() || []).join('\n');
  yield { text, headings: collector.headings, links: collector.links };
}
