/** A unified diff, with the changed words marked. */
import { type ReactNode, useMemo } from 'react';
import { languageOf } from '../parts/text.js';
import { type Block, blocksOf } from './changed-words.js';

const LINE_KINDS: Readonly<Record<string, string>> = { '+': 'added', '-': 'removed', '@': 'faint' };

function Lines({ sign, parts }: Block): ReactNode {
  const Mark = sign === '+' ? 'ins' : 'del';
  return (
    <div className={LINE_KINDS[sign]}>
      {[...parts.entries()].map(([place, { text, isChanged }]) => (isChanged ? <Mark key={place}>{text}</Mark> : text))}
    </div>
  );
}

export function TextDiff({ diff }: { diff: string }): ReactNode {
  const blocks = useMemo(() => [...blocksOf(diff).entries()], [diff]);
  return (
    <pre className="lines" lang={languageOf(diff)}>
      {blocks.map(([place, block]) => (
        <Lines key={place} {...block} />
      ))}
    </pre>
  );
}
