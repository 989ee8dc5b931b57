/** Loads one page, with no crawl, and leaves the evidence in a folder. */
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { extension } from 'mime-types';
import { type CrawlOptions, type Options, parseOptions } from '../config/options.js';
import { checkRenderer } from '../crawl/drive.js';
import { defaultDir } from '../crawl/folder.js';
import { addressKindsOf, identityOf } from '../crawl/identity.js';
import { type ListResult, ListSource } from '../crawl/list-source.js';
import type { Caller } from '../crawl/start.js';
import { CrawlError, causeOf } from '../errors.js';
import { type Machine, renderSettingsOf } from '../fetch/settings.js';
import type { Capture } from '../model.js';
import { type Exchange, unpackExchanges } from '../store/exchanges.js';
import { normalise } from '../urls/normalise.js';
import type { ShotOptionKey } from './option-keys.js';
import { findingsOf, type ShotFindings } from './report.js';

export type ShotOptions = Pick<CrawlOptions, ShotOptionKey | 'out' | 'beforeLoad' | 'onPage' | 'signal'>;

type FileKind = 'screenshot' | 'rendered' | 'raw' | 'download' | 'mhtml' | 'pdf' | 'trace' | 'report';

export interface Shot extends ShotFindings {
  /** Absolute paths. `rendered` and `raw` are the HTML after and before its scripts; `report` is this object. */
  readonly files: { readonly [kind in FileKind]?: string };
}

async function visit(url: string, options: Options, onNoSandbox?: () => void): Promise<ListResult | undefined> {
  const { browser, beforeLoad, onPage, signal = new AbortController().signal } = options;
  const identity = identityOf(options, await addressKindsOf([url], options));
  const source = new ListSource([url], { delay: 0, retries: 0, signal });
  const { renderAll } = await import('../fetch/pool.js');
  const settings = renderSettingsOf(options, identity);
  // The report lists the page's own requests, and none that a replay would need.
  const snapshots = { ...settings.snapshots, isForReplay: false };
  await renderAll(
    source,
    { ...settings, snapshots },
    { concurrency: 1, browser, beforeLoad, onPage, signal, onNoSandbox },
  );
  return source.results[0];
}

function newDir(url: string): string {
  const stem = defaultDir(url, join('storage', 'shots'));
  let dir = stem;
  for (let number = 2; existsSync(dir); number++) dir = `${stem}-${number}`;
  return dir;
}

function writeFiles(dir: string, findings: ShotFindings, capture: Capture, document?: Exchange): Shot {
  const { screenshot, mhtml, pdf, trace } = capture.attachments ?? {};
  const contents: [FileKind, string, string | Uint8Array | undefined][] = [
    ['screenshot', 'screenshot.png', screenshot],
    ['rendered', 'rendered.html', capture.kind === 'page' ? `\uFEFF${capture.html}` : undefined],
    ['raw', 'raw.html', capture.kind === 'file' ? undefined : document?.body],
    [
      'download',
      `download.${extension(findings.contentType ?? '') || 'bin'}`,
      capture.kind === 'file' ? capture.body : undefined,
    ],
    ['mhtml', 'page.mhtml', mhtml],
    ['pdf', 'page.pdf', pdf],
    ['trace', 'trace.zip', trace],
  ];
  const paths = contents.flatMap(([kind, name, data]) => (data?.length ? [[kind, join(dir, name)]] : []));
  const shot: Shot = { ...findings, files: { ...Object.fromEntries(paths), report: join(dir, 'report.json') } };
  try {
    mkdirSync(dir, { recursive: true });
    for (const [, name, data] of contents) if (data?.length) writeFileSync(join(dir, name), data);
    writeFileSync(join(dir, 'report.json'), `${JSON.stringify(shot, null, 2)}\n`);
  } catch (error) {
    throw new CrawlError(`cannot write to ${dir}: ${causeOf(error)}`);
  }
  return shot;
}

/** `label` is how the caller spells an option, for error messages. */
export async function takeShot(
  typed: string,
  given: ShotOptions,
  { label, onNoSandbox }: Pick<Caller, 'label'> & Pick<Machine, 'onNoSandbox'> = {},
): Promise<Shot> {
  // The archive gives the requests and the HTML as the server sent it.
  const fixed = { seeds: [typed], render: 'always', archive: true, capture: '.', explore: false };
  const options = parseOptions({ ...given, screenshot: given.screenshot ?? 'full', ...fixed }, label);
  const url = Object.assign(new URL(options.seeds[0] ?? ''), { username: '', password: '' }).href;
  await checkRenderer(options);
  const { path, capture } = (await visit(url, options, onNoSandbox)) ?? { path: [] };
  if (!capture) throw new CrawlError(`stopped before ${url} had loaded`);
  const { archive } = capture.attachments ?? {};
  const exchanges = archive ? unpackExchanges(archive) : [];
  const address = normalise(path.at(-1)?.split('#')[0] ?? '');
  const document = exchanges.find((each) => normalise(each.url) === address);
  return writeFiles(
    resolve(options.out ?? newDir(url)),
    findingsOf(path, capture, exchanges, document),
    capture,
    document,
  );
}
