/** Learns from full loads which of one origin's pages plain HTTP can serve. It makes no request of its own. */

import type { Element } from 'domhandler';
import { LRUCache } from 'lru-cache';
import { type Extraction, selectorsAt } from '../../../config/extraction.js';
import type { MenuLinks } from '../../../content/menu-links.js';
import { type Parsed, parseSource, readDocument } from '../../../content/page.js';
import { selected } from '../../../extract/fields.js';
import type { Content, Link } from '../../../model.js';
import type { Evidence, ScriptFiles } from '../evidence.js';
import type { Trust } from '../trust.js';
import { readAnswers } from './answers.js';
import { compare } from './comparison.js';
import { type Contacts, contactsIn, Displays, type SavedDisplays } from './displays.js';
import { HarmlessSignals, type SavedSignals } from './harmless-signals.js';
import { type Files, InputReader, type Inputs } from './inputs.js';
import { Repeats } from './repeats.js';
import { type Assessment, assess, type Sample } from './sample.js';
import { type Scripts, scriptsOf } from './scripts.js';
import { describeSignal, mountSignal, sectionSignal, selectedSignals, UNLISTED_SIGNAL } from './signals.js';
import { type SavedStyleSheets, StyleSheets } from './style-sheets.js';
import { type SavedTemplate, Template } from './template.js';

/** Matches of the whole site, and of each template, before a page with scripts is served. */
const MATCHES_NEEDED = { site: 3, template: 2, withoutScripts: 1 };
const MAX_TEMPLATES = 100;
/** Of each page, so many lines are compared with those of other pages. */
const MAX_NOTED_LINES = 4000;

export interface ServerPage extends Parsed {
  readonly scripts: Scripts;
}

/** `unknown` holds what a full load of another page could clear. It is empty where none could. */
export type Verdict =
  | {
      readonly kind: 'serve';
      readonly trust: Trust;
      /** Notes on its styles have been written into its tree. */
      readonly hasNotes: boolean;
      readonly hasOwnData: boolean;
      readonly runsScripts: boolean;
      /** Those that drawing and opening its menus would give. */
      readonly links: readonly Link[];
    }
  | { readonly kind: 'render'; readonly why: string; readonly unknown: readonly string[]; readonly trust?: Trust };

export interface Finding {
  readonly assessment: Assessment;
  /** Plain HTTP would have been trusted with this page before it was loaded. */
  readonly wasServable: boolean;
  /** The server's HTML held most of the main text. */
  readonly isServerRendered: boolean;
  /** It is the first with its scripts, so what they add to every page could not be known. */
  readonly isFirstOfTemplate?: boolean;
  /** The server's HTML alone gave the page, with no request for data. */
  readonly isStatic: boolean;
  /** The name of a trust that this page has ended. */
  readonly disproved?: string;
  /** The site has replaced a script, and these visits may have missed the change. */
  readonly outdated?: readonly number[];
}

export interface SavedSite {
  readonly matches: number;
  readonly signals: SavedSignals;
  readonly displays: SavedDisplays;
  readonly styleSheets: SavedStyleSheets;
  readonly repeats: readonly string[];
  readonly templates: readonly (readonly [string, SavedTemplate])[];
}

export const serverPage = (parsed: Parsed): ServerPage => ({
  ...parsed,
  scripts: scriptsOf({ url: parsed.source.url, elements: parsed.elements }),
});

const bodyOf = ({ elements }: Pick<Parsed, 'elements'>): Element =>
  elements.find(({ name }) => name === 'body') ?? (elements[0] as Element);

/** A menu that scripts draw may be another in each section of a site, and on a page that it does not list. */
function withMenuSignals(inputs: Inputs, { menu }: Template, url: string): Inputs {
  if (!menu.hasLinks) return inputs;
  const unlisted = menu.lists(url) ? [] : [UNLISTED_SIGNAL];
  return { ...inputs, signals: new Set([...inputs.signals, sectionSignal(url), ...unlisted]) };
}

export class SiteModel {
  readonly #templates = new LRUCache<string, Template>({ max: MAX_TEMPLATES });
  readonly #displays: Displays;
  readonly #styleSheets: StyleSheets;
  readonly #repeats: Repeats;
  readonly #inputs = new InputReader();
  #signals: HarmlessSignals;
  #matches: number;

  constructor(
    private readonly origin: string,
    private readonly extraction: Extraction,
    private readonly menus: MenuLinks,
    saved?: SavedSite,
  ) {
    this.#matches = saved?.matches ?? 0;
    this.#signals = new HarmlessSignals(saved?.signals);
    this.#displays = new Displays(saved?.displays);
    this.#styleSheets = new StyleSheets(saved?.styleSheets);
    this.#repeats = new Repeats(saved?.repeats);
    for (const [key, template] of saved?.templates ?? []) this.#templateFor(key, template);
  }

  /** The fewest further matches after which some page could be served. */
  get matchesMissing(): number {
    const missing = [...this.#templates].map(([key, template]) => this.#missing(key, template));
    return missing.length ? Math.min(...missing) : MATCHES_NEEDED.site;
  }

  /** The page's own files, which `judge` must be shown. */
  filesOf({ source, scripts }: ServerPage): string[] {
    const template = this.#templates.get(scripts.template);
    if (!scripts.template || !template || this.#missing(scripts.template, template)) return [];
    const addresses = new Set([...scripts.preloads, ...template.dataAddresses.of(source.url)]);
    return [...addresses].filter((address) => !this.#inputs.isCleared(address));
  }

  judge(page: ServerPage, files: Files): Verdict {
    const { source, scripts } = page;
    if (scripts.hasFrames) return { kind: 'render', why: 'it has a frame', unknown: [] };
    const template = this.#templates.get(scripts.template);
    if (!template || this.#missing(scripts.template, template)) {
      // A second page may show that what scripts added to the first is the same on all.
      const unknown = template?.why && template.pages !== 1 ? [] : [`template\n${scripts.template}`];
      return { kind: 'render', why: template?.why ?? 'its set of scripts is new', unknown };
    }
    const links = template.menu.linksFor(source.url);
    if (!links) return { kind: 'render', why: 'the menu that scripts draw does not list it', unknown: [] };
    const inputs = withMenuSignals(this.#inputsOf(page, files), template, source.url);
    const unknown = this.#signals.unknownOf(inputs.signals);
    const contacts = contactsIn(bodyOf(page));
    unknown.push(...this.#unknownStyles(page, contacts));
    if (unknown[0]) return { kind: 'render', why: describeSignal(unknown[0]), unknown, trust: template.trust };
    for (const address of scripts.preloads) this.#inputs.clear(address);
    return {
      kind: 'serve',
      trust: template.trust,
      hasNotes: this.#displays.applyTo(contacts) > 0,
      runsScripts: scripts.template !== '',
      links,
      hasOwnData: template.dataAddresses.of(source.url).length > 0,
    };
  }

  async learn(evidence: Evidence, scriptFiles: ScriptFiles): Promise<Finding> {
    const { url, original, encoding, first, explored, isPartial } = evidence;
    const source = { html: original, url, encoding };
    const page = serverPage(parseSource(source));
    const { scripts } = page;
    const read = (): Content => readDocument(page.document, source, this.extraction).content;
    const server = read();
    const isServerRendered = 2 * server.mainText.length > first.content.mainText.length;
    const known = this.#templates.get(scripts.template);
    const outdated = known?.trust.noteScripts(scriptFiles);
    if (outdated) this.#startOver();
    const found = { wasServable: false, isServerRendered, isStatic: false, outdated };
    if (scripts.hasFrames) return { ...found, assessment: { kind: 'differs', why: 'it has a frame' } };
    if (!server.text && first.content.text)
      return { ...found, assessment: { kind: 'differs', why: 'scripts draw the whole page' } };
    const { files, requests } = await readAnswers(evidence, scriptFiles, scripts, this.#inputs);

    const sheets = await this.#styleSheets.unreadIn(evidence);

    const template = this.#templateFor(scripts.template);
    if (!known) template.trust.noteScripts(scriptFiles);
    const isInUse = !this.#missing(scripts.template, template);
    const ownInputs = this.#inputsOf(page, files);
    const hasNewSignals = this.#signals.unknownOf(withMenuSignals(ownInputs, template, url).signals).length > 0;
    const contacts = contactsIn(bodyOf(page));
    const hasNewStyles = this.#unknownStyles(page, contacts).length > 0;
    const wasServable = isInUse && !hasNewSignals && !hasNewStyles && template.menu.linksFor(url) !== undefined;
    this.#styleSheets.learn({ url, elements: page.elements }, sheets);
    this.#displays.learn(bodyOf(first), bodyOf(page));
    const comparison = compare(url, this.#displays.applyTo(contacts) ? read() : server, first, explored);
    const sample = { ...comparison, url, links: first.content.links, requests, isPartial, wasServable };
    this.#noteSample(template, sample, evidence);
    const inputs = withMenuSignals(ownInputs, template, url);
    this.#reassess(template);

    const assessment = this.#assess(sample, template);
    const hasData = evidence.answers.some(({ kind }) => kind === 'data');
    const isStatic = assessment.kind === 'match' && !hasData;
    const finding = { ...found, assessment, wasServable, isStatic, isFirstOfTemplate: template.pages === 1 };
    if (assessment.kind === 'match') this.#noteMatch(template, sample, inputs);
    else if (!isInUse || wasServable) template.why = assessment.why;
    if (assessment.kind === 'unsure') template.keep({ sample, inputs });
    if (assessment.kind !== 'differs') return finding;
    const difference = this.#signals.noteDifference(inputs.signals, this.#filledMounts(page, first));
    template.keep({ sample, inputs, difference });
    if (difference.candidates.length) return finding;
    template.unexplained.add(difference);
    return isInUse ? { ...finding, disproved: template.trust.drop() } : finding;
  }

  save(): SavedSite {
    return {
      matches: this.#matches,
      signals: this.#signals.save(),
      displays: this.#displays.save(),
      styleSheets: this.#styleSheets.save(),
      repeats: this.#repeats.save(),
      templates: [...this.#templates].map(([key, template]) => [key, template.save()]),
    };
  }

  #unknownStyles({ source, elements }: ServerPage, contacts: Contacts): string[] {
    return [...this.#styleSheets.unknownOf({ url: source.url, elements }), ...this.#displays.unknownOf(contacts)];
  }

  /** Scripts may change what the user's selectors read, which only a page on which they match can show. */
  #inputsOf({ source, document, elements, scripts }: ServerPage, files: Files): Inputs {
    const inputs = this.#inputs.read({ url: source.url, elements }, scripts, files);
    const signals = scripts.template
      ? selectedSignals(selected({ document, regions: new Map() }, selectorsAt(this.extraction, source.url), source))
      : [];
    return signals.length ? { ...inputs, signals: new Set([...inputs.signals, ...signals]) } : inputs;
  }

  #noteSample(template: Template, sample: Sample, { answers }: Evidence): void {
    const { url, drawn, revealed, requests, isPartial } = sample;
    const lines = [...drawn.menuLines, ...drawn.asideLines, ...revealed.contentLines, ...revealed.lines];
    this.#repeats.note([...requests, ...lines.slice(0, MAX_NOTED_LINES)], url);
    template.pages++;
    template.dataAddresses.notePage(
      url,
      answers.flatMap(({ kind, name }) => (kind === 'data' ? name : [])),
    );
    if (!isPartial) template.menu.learn(sample);
  }

  /** The signals of the empty boxes that scripts filled on this page. */
  #filledMounts(page: ServerPage, rendered: Pick<Parsed, 'elements'>): string[] {
    const mountsIn = ({ elements }: Pick<Parsed, 'elements'>): string[] =>
      elements.flatMap((element) => mountSignal(element, this.#inputs.vocabulary, page.scripts.template) ?? []);
    const stillEmpty = new Set(mountsIn(rendered));
    return mountsIn(page).filter((signal) => !stillEmpty.has(signal));
  }

  /** What the latest page has confirmed may explain the pages before it. */
  #reassess(template: Template): void {
    template.pending = template.pending.filter(({ sample, inputs, difference }) => {
      const { kind } = this.#assess(sample, template);
      if (difference && kind !== 'differs') {
        this.#signals.excuse(difference);
        template.unexplained.delete(difference);
      }
      if (kind === 'match') this.#noteMatch(template, sample, inputs);
      return kind !== 'match';
    });
  }

  #noteMatch(template: Template, sample: Sample, { signals, pieces }: Inputs): void {
    this.#signals.noteMatch(signals);
    for (const [piece, own] of pieces) if (!this.#signals.unknownOf(own).length) this.#inputs.clear(piece);
    template.menu.noteMatch(sample);
    template.trust.noteMatch();
    if (!template.unexplained.size && !template.trust.isDropped) template.why = undefined;
    this.#matches++;
  }

  /** A script was replaced, so the matches so far prove nothing. */
  #startOver(): void {
    this.#signals = new HarmlessSignals();
    this.#inputs.forgetCleared();
    this.#matches = 0;
    for (const template of this.#templates.values()) template.startOver();
  }

  #missing(key: string, { trust, unexplained }: Template): number {
    if (trust.isDropped || unexplained.size) return Number.POSITIVE_INFINITY;
    return Math.max(trust.matchesMissing, key ? MATCHES_NEEDED.site - this.#matches : 0);
  }

  #assess(sample: Sample, { menu, dataAddresses }: Template): Assessment {
    return assess(sample, { menu, dataAddresses, repeats: this.#repeats });
  }

  #templateFor(key: string, saved?: SavedTemplate): Template {
    const needed = key ? MATCHES_NEEDED.template : MATCHES_NEEDED.withoutScripts;
    const template = this.#templates.get(key) ?? new Template(`http ${this.origin} ${key}`, needed, this.menus, saved);
    this.#templates.set(key, template);
    return template;
  }
}
