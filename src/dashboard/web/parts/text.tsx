/** Text that came from a site. */
import { type ReactNode, useRef, useState } from 'react';
import type { Snippet } from '../../../query/search/snippet.js';

/** Han characters take other shapes in each language, so text that names none is told apart by its script. */
export function languageOf(text: string, declared?: string): string | undefined {
  if (/^(zh|ja|ko)/i.test(declared ?? '')) return declared;
  if (/[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(text)) return 'ja';
  if (/\p{sc=Hangul}/u.test(text)) return 'ko';
  return /\p{sc=Han}/u.test(text) ? 'zh' : declared;
}

/** Its direction cannot spill over into the text around it. */
export function Foreign({ text, language }: { text: string; language?: string }): ReactNode {
  return <bdi lang={languageOf(text, language)}>{text}</bdi>;
}

export function Highlighted({ snippet, highlights, language }: Snippet & { language?: string }): ReactNode {
  return (
    <bdi lang={languageOf(snippet, language)}>
      {highlights.flatMap(([start, end], index) => [
        snippet.slice(highlights[index - 1]?.[1] ?? 0, start),
        <mark key={start}>{snippet.slice(start, end)}</mark>,
      ])}
      {snippet.slice(highlights.at(-1)?.[1] ?? 0)}
    </bdi>
  );
}

/** A page served over plain HTTP from another machine has no clipboard, so the command is also selected. */
export function Command({ text }: { text: string }): ReactNode {
  const code = useRef<HTMLElement>(null);
  const [copied, setCopied] = useState<string>();
  async function copy(): Promise<void> {
    if (code.current) getSelection()?.selectAllChildren(code.current);
    await navigator.clipboard?.writeText(text).then(() => setCopied(text));
  }
  return (
    <div className="command">
      <code ref={code}>{text}</code>
      <button type="button" className="button" onClick={copy}>
        {copied === text ? 'Copied' : 'Copy'}
      </button>
    </div>
  );
}
