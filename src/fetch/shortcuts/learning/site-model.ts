/** Learns from full loads which of one origin's pages plain HTTP can serve. It makes no request of its own. */

import { LRUCache } from 'lru-cache';
import { type Extraction, selectorsAt } from '../../../config/extraction.js';
import { type Parsed, parseSource, readDocument } from '../../../content/page.js';
import { selected } from '../../../extract/fields.js';
import type { Link } from '../../../model.js';
import { targetOf } from '../../../urls/places.js';
import { MenuTree, type SavedMenuTree } from '../../explore/menu-tree.js';
import type { Evidence, ScriptFiles } from '../evidence.js';
import type { Trust } from '../trust.js';
import { readAnswers } from './answers.js';
import { contactsIn, Displays, type SavedDisplays } from './displays.js';
import { HarmlessMarks, type SavedMarks } from './harmless-marks.js';
import { type Files, InputReader, type Inputs } from './inputs.js';
import {
  describeMark,
  mountMark,
  type Scripts,
  scriptsOf,
  sectionMark,
  selectedMarks,
  UNLISTED_MARK,
} from './marks.js';
import { anchorsOfTree, observe } from './observation.js';
import { bodyOf, type Prediction, predict } from './prediction.js';
import { type Assessment, assess, type Knowledge, thingsOf } from './sample.js';
import { SharedThings } from './shared-things.js';
import { type SavedTemplate, Template } from './template.js';

/** Matches of the whole site, and of each template, before a page with scripts is served. */
const MATCHES_NEEDED = { site: 3, template: 2, withoutScripts: 1 };
const MOST_TEMPLATES = 100;

export interface ServerPage extends Parsed {
  readonly scripts: Scripts;
}

/** `unknown` holds what a full load of another page could clear. It is empty where none could. */
export type Verdict =
  | {
      readonly kind: 'serve';
      readonly trust: Trust;
      readonly prediction: Prediction;
      readonly hasOwnData: boolean;
      readonly runsScripts: boolean;
      /** Those that opening its menus would give. */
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
  readonly marks: SavedMarks;
  readonly displays: SavedDisplays;
  readonly shared: readonly string[];
  readonly menuTree: SavedMenuTree;
  readonly templates: readonly (readonly [string, SavedTemplate])[];
}

export const serverPage = (parsed: Parsed): ServerPage => ({
  ...parsed,
  scripts: scriptsOf({ url: parsed.source.url, elements: parsed.elements }),
});

/** A menu that scripts draw may be another in each section of a site, and on a page that it does not list. */
function withMenuMarks(inputs: Inputs, { hasMenuTree, additions }: Template, url: string): Inputs {
  const { targets } = additions;
  if (!hasMenuTree && !targets.size) return inputs;
  const unlisted = hasMenuTree || targets.has(targetOf(url)) ? [] : [UNLISTED_MARK];
  return { ...inputs, marks: new Set([...inputs.marks, sectionMark(url), ...unlisted]) };
}

export class SiteModel {
  readonly #templates = new LRUCache<string, Template>({ max: MOST_TEMPLATES });
  readonly #displays: Displays;
  readonly #shared: SharedThings;
  readonly #menuTree: MenuTree;
  readonly #inputs = new InputReader();
  #marks: HarmlessMarks;
  #matches: number;

  constructor(
    private readonly origin: string,
    private readonly extraction: Extraction,
    saved?: SavedSite,
  ) {
    this.#matches = saved?.matches ?? 0;
    this.#marks = new HarmlessMarks(saved?.marks);
    this.#displays = new Displays(saved?.displays);
    this.#shared = new SharedThings(saved?.shared);
    this.#menuTree = new MenuTree(saved?.menuTree);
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

  /** A page that is served has had its tree changed. */
  judge(page: ServerPage, files: Files): Verdict {
    const { source, elements, scripts } = page;
    if (scripts.hasFrames) return { kind: 'render', why: 'it has a frame', unknown: [] };
    const template = this.#templates.get(scripts.template);
    if (!template || this.#missing(scripts.template, template)) {
      // A second page may show that what scripts added to the first is the same on all.
      const unknown = template?.why && template.pages !== 1 ? [] : [`template\n${scripts.template}`];
      return { kind: 'render', why: template?.why ?? 'its set of scripts is new', unknown };
    }
    const knowledge = this.#knowledgeOf(template);
    const { menuTree } = knowledge;
    if (menuTree && !menuTree.has(source.url))
      return { kind: 'render', why: 'the menu that scripts draw does not list it', unknown: [] };
    const inputs = withMenuMarks(this.#inputsOf(page, files), template, source.url);
    const unknown = this.#marks.unknownOf(inputs.marks);
    const contacts = contactsIn(bodyOf(page));
    unknown.push(...this.#displays.unknownOf(contacts));
    if (unknown[0]) return { kind: 'render', why: describeMark(unknown[0]), unknown, trust: template.trust };
    const prediction = predict(elements, contacts, knowledge);
    if (!prediction) return { kind: 'render', why: 'what scripts add to it is not known yet', unknown: ['addition\n'] };
    for (const address of scripts.preloads) this.#inputs.clear(address);
    return {
      kind: 'serve',
      trust: template.trust,
      prediction,
      runsScripts: scripts.template !== '',
      links: [...(menuTree?.links ?? []), ...template.revealedLinks.confirmed],
      hasOwnData: template.dataAddresses.of(source.url).length > 0,
    };
  }

  async learn(evidence: Evidence, scriptFiles: ScriptFiles): Promise<Finding> {
    const { url, original, encoding, first, explored, isPartial } = evidence;
    const source = { html: original, url, encoding };
    const page = serverPage(parseSource(source));
    const { scripts } = page;
    const reading = { ...readDocument(page.document, source, this.extraction), ...page };
    const isServerRendered = 2 * reading.content.mainText.length > first.content.mainText.length;
    const known = this.#templates.get(scripts.template);
    const outdated = known?.trust.noteScripts(scriptFiles);
    if (outdated) this.#startOver();
    const found = { wasServable: false, isServerRendered, isStatic: false, outdated };
    if (scripts.hasFrames) return { ...found, assessment: { kind: 'differs', why: 'it has a frame' } };
    if (!reading.content.text && first.content.text)
      return { ...found, assessment: { kind: 'differs', why: 'scripts draw the whole page' } };
    const { files, requests } = await readAnswers(evidence, scriptFiles, scripts, this.#inputs);

    const template = this.#templateFor(scripts.template);
    if (!known) template.trust.noteScripts(scriptFiles);
    const isInUse = !this.#missing(scripts.template, template);
    const ownInputs = this.#inputsOf(page, files);
    const { marks } = withMenuMarks(ownInputs, template, url);
    const unknown = [...this.#marks.unknownOf(marks), ...this.#displays.unknownOf(contactsIn(bodyOf(page)))];
    const wasServable = isInUse && !unknown.length && (!template.hasMenuTree || this.#menuTree.has(url));
    const { observation, captions } = observe(url, reading, first);
    const sample = { source, first: first.content, explored, requests, captions, isPartial, wasServable };
    this.#displays.learn(bodyOf(first), bodyOf(page));
    this.#shared.note(thingsOf(sample), url);
    template.dataAddresses.notePage(
      url,
      evidence.answers.flatMap(({ kind, name }) => (kind === 'data' ? name : [])),
    );
    const filled = [...observation].flatMap(
      ([box, drawn]) => (drawn && mountMark(box, this.#inputs.vocabulary, scripts.template)) ?? [],
    );
    this.#menuTree.learn(url, first.content, explored);
    const treeAnchors = anchorsOfTree(this.#menuTree, observation, url);
    if (!template.observe(reading.elements, observation, treeAnchors, isInUse)) this.#startOver();
    const inputs = withMenuMarks(ownInputs, template, url);
    this.#reassess(template);

    const assessment = assess(sample, this.#knowledgeOf(template), reading);
    if (!isPartial)
      template.revealedLinks.learn(url, first.content, [...explored.links, ...(evidence.unopenedLinks ?? [])]);
    const isStatic = assessment.kind === 'match' && !evidence.answers.some(({ kind }) => kind === 'data');
    const finding = { ...found, assessment, wasServable, isStatic, isFirstOfTemplate: template.pages === 1 };
    if (assessment.kind === 'match') this.#noteMatch(template, inputs);
    else if (!isInUse || wasServable) template.why = assessment.why;
    if (assessment.kind === 'unsure') template.keep({ sample, inputs });
    if (assessment.kind !== 'differs') return finding;
    const difference = this.#marks.noteDifference(inputs.marks, filled);
    template.keep({ sample, inputs, difference });
    if (difference.candidates.length) return finding;
    template.unexplained.add(difference);
    return isInUse ? { ...finding, disproved: template.trust.drop() } : finding;
  }

  save(): SavedSite {
    return {
      matches: this.#matches,
      marks: this.#marks.save(),
      displays: this.#displays.save(),
      shared: this.#shared.save(),
      menuTree: this.#menuTree.save(),
      templates: [...this.#templates].map(([key, template]) => [key, template.save()]),
    };
  }

  /** Scripts may change what the user's selectors read, which only a page on which they match can show. */
  #inputsOf({ source, document, elements, scripts }: ServerPage, files: Files): Inputs {
    const inputs = this.#inputs.read({ url: source.url, elements }, scripts, files);
    const marks = scripts.template
      ? selectedMarks(selected({ document, regions: new Map() }, selectorsAt(this.extraction, source.url), source))
      : [];
    return marks.length ? { ...inputs, marks: new Set([...inputs.marks, ...marks]) } : inputs;
  }

  /** What the latest page has confirmed may explain the pages before it. */
  #reassess(template: Template): void {
    template.pending = template.pending.filter(({ sample, inputs, difference }) => {
      const { kind } = assess(sample, this.#knowledgeOf(template));
      if (difference && kind !== 'differs') {
        this.#marks.excuse(difference);
        template.unexplained.delete(difference);
      }
      if (kind === 'match') this.#noteMatch(template, inputs);
      return kind !== 'match';
    });
  }

  #noteMatch(template: Template, { marks, pieces }: Inputs): void {
    this.#marks.noteMatch(marks);
    for (const [piece, own] of pieces) if (!this.#marks.unknownOf(own).length) this.#inputs.clear(piece);
    template.trust.noteMatch();
    if (!template.unexplained.size && !template.trust.isDropped) template.why = undefined;
    this.#matches++;
  }

  /** The matches so far prove nothing: a script was replaced, or what looked common to all pages was the first few's own. */
  #startOver(): void {
    this.#marks = new HarmlessMarks();
    this.#inputs.forgetCleared();
    this.#matches = 0;
    for (const template of this.#templates.values()) {
      template.trust.forgetMatches();
      template.pending = template.pending.filter(({ difference }) => difference);
    }
  }

  #missing(key: string, { trust, unexplained }: Template): number {
    if (trust.isDropped || unexplained.size) return Number.POSITIVE_INFINITY;
    return Math.max(trust.matchesMissing, key ? MATCHES_NEEDED.site - this.#matches : 0);
  }

  #knowledgeOf({ additions, dataAddresses, hasMenuTree }: Template): Knowledge {
    const menuTree = hasMenuTree ? this.#menuTree : undefined;
    return {
      additions,
      dataAddresses,
      menuTree,
      displays: this.#displays,
      shared: this.#shared,
      extraction: this.extraction,
    };
  }

  #templateFor(key: string, saved?: SavedTemplate): Template {
    const needed = key ? MATCHES_NEEDED.template : MATCHES_NEEDED.withoutScripts;
    const template = this.#templates.get(key) ?? new Template(`http ${this.origin} ${key}`, needed, saved);
    this.#templates.set(key, template);
    return template;
  }
}
