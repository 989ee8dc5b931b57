/** Learns from full loads which of one origin's pages plain HTTP can serve. It makes no request of its own. */

import type { AnyNode } from 'domhandler';
import { isTag, isText } from 'domhandler';
import { LRUCache } from 'lru-cache';
import type { Extraction } from '../../../config/extraction.js';
import type { MenuLinks } from '../../../content/menu-links.js';
import { type Parsed, parseSource, readDocument } from '../../../content/page.js';
import { UNSEEN } from '../../../extract/notes.js';
import type { Link } from '../../../model.js';
import type { Evidence, ScriptFiles } from '../evidence.js';
import type { Trust } from '../trust.js';
import { readAnswers } from './answers.js';
import { compare } from './comparison.js';
import { contactsIn } from './displays.js';
import { HarmlessSignals } from './harmless-signals.js';
import type { Files, Inputs } from './inputs.js';
import { MAX_TEMPLATES } from './inputs.js';
import type { Inspection, InspectorCopy, SavedInspector, ServerPage } from './inspector.js';
import { bodyOf, Inspector, serverPage } from './inspector.js';
import { Repeats } from './repeats.js';
import { type Assessment, assess, type Sample } from './sample.js';
import { describeSignal, mountSignal, sectionSignal, UNLISTED_SIGNAL } from './signals.js';
import { type SavedTemplate, Template } from './template.js';

/** Matches of the whole site, and of each template, before a page with scripts is served. */
const MATCHES_NEEDED = { site: 3, template: 2, withoutScripts: 1 };
/** Of each page, so many lines are compared with those of other pages. */
const MAX_NOTED_LINES = 4000;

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
  readonly template: string;
  /** Plain HTTP would have been trusted with this page before it was loaded. */
  readonly wasServable: boolean;
  /** The server's HTML held most of the main text. */
  readonly isServerRendered: boolean;
  /** It is the first with its scripts, so what they add to every page could not be known. */
  readonly isFirstOfTemplate?: boolean;
  /** The server's HTML alone gave the page, with no request for data. */
  readonly isStatic: boolean;
  /** The name of a trust that this page has borne out. */
  readonly confirmed?: string;
  /** The name of a trust that this page has ended. */
  readonly disproved?: string;
  /** The site has replaced a script, and these visits may have missed the change. */
  readonly outdated?: readonly number[];
}

export interface SavedSite extends SavedInspector {
  readonly matches: number;
  readonly repeats: readonly string[];
  readonly templates: readonly (readonly [string, SavedTemplate])[];
}

/** A menu that scripts draw may be another in each section of a site, and on a page that it does not list. */
function menuSignals({ menu }: Template, url: string): string[] {
  return menu.hasLinks ? [sectionSignal(url), ...(menu.lists(url) ? [] : [UNLISTED_SIGNAL])] : [];
}

const withMenuSignals = (inputs: Inputs, template: Template, url: string): Inputs => ({
  ...inputs,
  signals: new Set([...inputs.signals, ...menuSignals(template, url)]),
});

const hasText = (node: AnyNode): boolean =>
  isText(node) ? node.data.trim() !== '' : isTag(node) && !UNSEEN.has(node.name) && node.children.some(hasText);

export class SiteModel {
  readonly #templates = new LRUCache<string, Template>({ max: MAX_TEMPLATES });
  readonly #inspector: Inspector;
  readonly #repeats: Repeats;
  /** Grows with each page that is learned from. */
  version = 0;
  #matches: number;

  constructor(
    private readonly origin: string,
    private readonly extraction: Extraction,
    private readonly menus: MenuLinks,
    saved?: SavedSite,
  ) {
    this.#matches = saved?.matches ?? 0;
    this.#inspector = new Inspector(extraction, saved);
    this.#repeats = new Repeats(saved?.repeats);
    for (const [key, template] of saved?.templates ?? []) this.#templateFor(key, template);
  }

  /** The fewest further matches after which some page could be served. */
  get matchesMissing(): number {
    const missing = [...this.#templates].map(([key, template]) => this.#missing(key, template));
    return missing.length ? Math.min(...missing) : MATCHES_NEEDED.site;
  }

  /** The page's own files, which `judge` must be shown. */
  filesOf(url: string, scripts: Inspection['scripts']): string[] {
    const template = this.#templates.get(scripts.template);
    if (!scripts.template || !template || this.#missing(scripts.template, template)) return [];
    const addresses = new Set([...scripts.preloads, ...template.dataAddresses.of(url)]);
    return [...addresses].filter((address) => !this.#inspector.inputs.isCleared(address));
  }

  /** For a thread, which can then inspect the pages of the templates that are in use. */
  copyOfInspector(): InspectorCopy {
    const inUse = [...this.#templates].flatMap(([key, template]) => (this.#missing(key, template) ? [] : key));
    return { ...this.#inspector.save(), inputs: this.#inspector.inputs.copy(inUse) };
  }

  judge(page: ServerPage, files: Files): Verdict {
    return this.verdictOn(page.source.url, page.scripts, () => this.#inspector.inspect(page, files));
  }

  /** `inspect` is called only for a page of a template that is in use. */
  verdictOn(url: string, scripts: Inspection['scripts'], inspect: () => Inspection): Verdict {
    if (scripts.hasFrames) return { kind: 'render', why: 'it has a frame', unknown: [] };
    const template = this.#templates.get(scripts.template);
    if (!template || this.#missing(scripts.template, template)) {
      // A second page may show that what scripts added to the first is the same on all.
      const unknown = template?.why && template.pages !== 1 ? [] : [`template\n${scripts.template}`];
      return { kind: 'render', why: template?.why ?? 'its set of scripts is new', unknown };
    }
    const links = template.menu.linksFor(url);
    if (!links) return { kind: 'render', why: 'the menu that scripts draw does not list it', unknown: [] };
    const inspection = inspect();
    const unknown = [...inspection.unknown, ...this.#inspector.signals.unknownOf(menuSignals(template, url))];
    if (unknown[0]) return { kind: 'render', why: describeSignal(unknown[0]), unknown, trust: template.trust };
    for (const address of scripts.preloads) this.#inspector.inputs.clear(address);
    return {
      kind: 'serve',
      trust: template.trust,
      hasNotes: inspection.hasNotes,
      runsScripts: scripts.template !== '',
      links,
      hasOwnData: template.dataAddresses.of(url).length > 0,
    };
  }

  async learn(evidence: Evidence, scriptFiles: ScriptFiles): Promise<Finding> {
    const { url, original, encoding, first, explored, isPartial } = evidence;
    const source = { html: original, url, encoding };
    const page = serverPage(parseSource(source));
    const { scripts } = page;
    this.version++;
    const known = this.#templates.get(scripts.template);
    const outdated = known?.trust.noteScripts(scriptFiles);
    if (outdated) this.#startOver();
    const isShell = !hasText(bodyOf(page)) && first.content.text !== '';
    const found = {
      template: scripts.template,
      wasServable: false,
      isServerRendered: !isShell,
      isStatic: false,
      outdated,
    };
    if (scripts.hasFrames) return { ...found, assessment: { kind: 'differs', why: 'it has a frame' } };
    if (isShell) return { ...found, assessment: { kind: 'differs', why: 'scripts draw the whole page' } };
    const { files, requests } = await readAnswers(evidence, scriptFiles, scripts, this.#inspector.inputs);

    const sheets = await this.#inspector.styleSheets.unreadIn(evidence);

    const template = this.#templateFor(scripts.template);
    if (!known) template.trust.noteScripts(scriptFiles);
    const isInUse = !this.#missing(scripts.template, template);
    const ownInputs = this.#inspector.inputsOf(page, files);
    const hasNewSignals =
      this.#inspector.signals.unknownOf(withMenuSignals(ownInputs, template, url).signals).length > 0;
    const contacts = contactsIn(bodyOf(page));
    const hasNewStyles = this.#inspector.unknownStyles(page, contacts).length > 0;
    const wasServable = isInUse && !hasNewSignals && !hasNewStyles && template.menu.linksFor(url) !== undefined;
    this.#inspector.styleSheets.learn({ url, elements: page.elements }, sheets);
    this.#inspector.displays.learn(bodyOf(first), bodyOf(page));
    this.#inspector.displays.applyTo(contacts);
    const server = readDocument(page.document, source, this.extraction).content;
    const isServerRendered = 2 * server.mainText.length > first.content.mainText.length;
    const comparison = compare(url, server, first, explored);
    this.version++;
    const sample = { ...comparison, url, links: first.content.links, requests, isPartial, wasServable };
    this.#noteSample(template, sample, evidence);
    const inputs = withMenuSignals(ownInputs, template, url);
    this.#reassess(template);

    const assessment = this.#assess(sample, template);
    const hasData = evidence.answers.some(({ kind }) => kind === 'data');
    const isStatic = assessment.kind === 'match' && !hasData;
    const finding = {
      ...found,
      assessment,
      wasServable,
      isServerRendered,
      isStatic,
      isFirstOfTemplate: template.pages === 1,
      confirmed: assessment.kind === 'match' ? template.trust.name : undefined,
    };
    if (assessment.kind === 'match') this.#noteMatch(template, sample, inputs);
    else if (!isInUse || wasServable) template.why = assessment.why;
    if (assessment.kind === 'unsure') template.keep({ sample, inputs });
    if (assessment.kind !== 'differs') return finding;
    const difference = this.#inspector.signals.noteDifference(inputs.signals, this.#filledMounts(page, first));
    template.keep({ sample, inputs, difference });
    if (difference.candidates.length) return finding;
    template.unexplained.add(difference);
    return isInUse ? { ...finding, disproved: template.trust.drop() } : finding;
  }

  save(): SavedSite {
    return {
      matches: this.#matches,
      ...this.#inspector.save(),
      repeats: this.#repeats.save(),
      templates: [...this.#templates].map(([key, template]) => [key, template.save()]),
    };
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
      elements.flatMap(
        (element) =>
          mountSignal(element, this.#inspector.inputs.vocabularyOf(page.scripts.template), page.scripts.template) ?? [],
      );
    const stillEmpty = new Set(mountsIn(rendered));
    return mountsIn(page).filter((signal) => !stillEmpty.has(signal));
  }

  /** What the latest page has confirmed may explain the pages before it. */
  #reassess(template: Template): void {
    template.pending = template.pending.filter(({ sample, inputs, difference }) => {
      const { kind } = this.#assess(sample, template);
      if (difference && kind !== 'differs') {
        this.#inspector.signals.excuse(difference);
        template.unexplained.delete(difference);
      }
      if (kind === 'match') this.#noteMatch(template, sample, inputs);
      return kind !== 'match';
    });
  }

  #noteMatch(template: Template, sample: Sample, { signals, pieces }: Inputs): void {
    this.#inspector.signals.noteMatch(signals);
    for (const [piece, own] of pieces)
      if (!this.#inspector.signals.unknownOf(own).length) this.#inspector.inputs.clear(piece);
    template.menu.noteMatch(sample);
    template.trust.noteMatch();
    if (!template.unexplained.size && !template.trust.isDropped) template.why = undefined;
    this.#matches++;
  }

  /** A script was replaced, so the matches so far prove nothing. */
  #startOver(): void {
    this.#inspector.signals = new HarmlessSignals();
    this.#inspector.inputs.forgetCleared();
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
