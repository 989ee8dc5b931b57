/** The read-only types that carry a URL from discovery to its outcome. */

export const STATES = ['waiting', 'processing', 'done', 'failed', 'discarded'] as const;
export type State = (typeof STATES)[number];

export type Reason =
  | 'out-of-scope'
  | 'excluded'
  | 'too-deep'
  | 'robots'
  | 'too-large'
  | 'off-topic'
  | 'low-score'
  | 'low-yield'
  | 'duplicate'
  | 'trap'
  | 'unsafe'
  | 'private-address'
  | 'http-error'
  | 'soft-404'
  | 'blocked'
  | 'blank'
  | 'timeout'
  | 'redirect-loop'
  | 'network'
  | 'crash';

/** A `listing` is mostly links to other pages, or excerpts of them. */
export const PAGE_KINDS = ['content', 'listing', 'file'] as const;
export type PageKind = (typeof PAGE_KINDS)[number];

export type FetchedBy = 'browser' | 'in-app' | 'http';

/** Why a URL goes no further. The message names the rule or the error. */
export interface SkipReason {
  readonly reason: Reason;
  readonly message: string;
}

/** A waiting URL, as a comparator sees it. */
export interface Candidate {
  readonly url: string;
  readonly depth: number;
  readonly score: number;
  readonly inlinks: number;
}

/** The lower goes first. */
export type Order = (a: Candidate, b: Candidate) => number;

/** What a server gave to identify a version of a page. */
export interface Validators {
  readonly etag?: string;
  readonly lastModified?: string;
}

/** What the analysis of a page must know of the crawl. */
export interface AnalysisSettings {
  /** The hashes of the lines that most of the host's pages share. */
  readonly boilerplate: readonly number[];
  /** Absent without a topic. */
  readonly relevanceModel?: string;
}

/** What fetching has learned of a site, each part as JSON: of plain HTTP, of its app's router, and of its controls. */
export type LearnedParts = { readonly [part in 'http' | 'router' | 'controls']?: string };

/** A leased URL. It is plain JSON, so that it can travel to a worker. */
export interface Visit {
  readonly id: number;
  /** The address to load: the linked URL, or the target of its latest redirect. */
  readonly url: string;
  /** The address as a page or a sitemap linked it, before any redirect. A seed has none. */
  readonly linkedUrl?: string;
  /** It learns nothing from the pool's other visits. For `debug`, it is photographed and not explored. */
  readonly standalone?: 'read' | 'debug';
  /** The pattern for whose low yield the URL was postponed. */
  readonly pattern?: string;
  /** The time between two pages of its host, as it stood at the lease. */
  readonly delayMs?: number;
  /** No shortcut may be used. */
  readonly fullLoad: boolean;
  /** It loads in full a page that a shortcut has served, to check that shortcut. */
  readonly isCheck?: boolean;
  /** It only asks whether the host gives one brief text at every address, so a longer page is not explored. */
  readonly isOutageProbe?: boolean;
  /** If present, the server is first asked whether the page has changed. */
  readonly validators?: Validators;
  /** With a run's first visit to an origin: what an earlier run learned of it. */
  readonly learned?: LearnedParts;
  /** For the handler: the URL's depth, and as JSON what it was enqueued with. */
  readonly depth?: number;
  readonly data?: string;
  /** Lets a cluster's worker analyse the page, in place of the coordinator. */
  readonly analysis?: AnalysisSettings;
}

export interface Link {
  /** Absolute, and not yet normalised. */
  readonly url: string;
  readonly text: string;
  /** The text around the link, within its block. */
  readonly context: string;
  /** The heading and the parent list items above the link, outermost first. */
  readonly trail: readonly string[];
  /** It sits in a menu, header, footer or sidebar. */
  readonly inMenu: boolean;
  /** It stands in the page's own content. */
  readonly inContent?: boolean;
  readonly via: 'link' | 'frame' | 'form' | 'action' | 'sitemap';
  /** It is a frame whose document has been read as a part of the page. */
  readonly isEmbedded?: boolean;
  /** Its `rel` calls it the next or the previous page. */
  readonly isSequel?: boolean;
  /** A press has shown that its fragment names a page of an app, however it is spelled. */
  readonly isRoute?: boolean;
  /** The HTTP method that the page's script would send for it (`data-method`), if it names one. */
  readonly method?: string;
  /** The page offers it as a command and not as a place: it asks to confirm it, or a button's script went there. */
  readonly command?: 'confirmed' | 'button';
}

export interface NamedValue {
  readonly name: string;
  readonly value: string;
}

export type FieldValue = string | number | readonly string[] | null;

/** The answer to one of a page's own requests. `body` is parsed if it is JSON, and null if it is no text. */
export interface PageResponse {
  readonly url: string;
  readonly method: string;
  readonly status: number;
  readonly body: unknown;
}

/** A row of a listing, or what a handler has pushed. It is plain JSON. */
export type Item = Readonly<Record<string, unknown>>;

/** What was read from a page, whichever way it was fetched. */
export interface Content {
  readonly title: string;
  readonly description: string;
  /** From `<meta name=keywords>`. */
  readonly keywords: readonly string[];
  /** From `<link rel=canonical>`: absolute, and not yet normalised. */
  readonly canonical?: string;
  /** From `<html lang>`. */
  readonly language: string;
  /** The values of `<meta name=robots>` and `<meta name=dowser>`. */
  readonly robots: readonly string[];
  /** One block of text a line. */
  readonly text: string;
  readonly mainText: string;
  /** What stands beside the content, apart from links. It tells pages apart that have the same main text. */
  readonly asideText: string;
  readonly kind: Exclude<PageKind, 'file'>;
  /** Its title without the site's name. */
  readonly headline: string;
  readonly author?: string;
  /** These two are in ISO 8601. */
  readonly publishedAt?: string;
  readonly modifiedAt?: string;
  /** The times in its main text that say what moment they stand for, in their order there. */
  readonly times: readonly { readonly text: string; readonly datetime: string }[];
  readonly headings: readonly string[];
  readonly links: readonly Link[];
  readonly fields: Readonly<Record<string, FieldValue>>;
  /** In the order met. Absent where no selector of items applies. */
  readonly items?: readonly Item[];
  readonly jsonLd: readonly unknown[];
  readonly openGraph: Readonly<Record<string, string>>;
  /** The addresses of the first images, players and frames of its main content, as the page spells them. */
  readonly media: readonly string[];
  readonly hasMedia: boolean;
  readonly hasPasswordField: boolean;
  /** What its hidden fields and meta tags hold, which may be secrets of the session. */
  readonly hiddenValues: readonly NamedValue[];
}

/** Header names are in lower case; repeated headers are joined by a newline. */
export type HeaderMap = Readonly<Record<string, string>>;

/** What went on in the browser during a visit. */
export interface Diagnostics {
  readonly console: readonly {
    readonly level: string;
    readonly text: string;
    /** Of an error: the script or page that it came from, and the line there, from 1. */
    readonly source?: { readonly url: string; readonly line: number };
  }[];
  readonly failedRequests: readonly { readonly url: string; readonly error: string; readonly status?: number }[];
  /** What held the page back from being read. */
  readonly waitedFor: readonly string[];
  /** The hosts of adverts and analytics that it asked for, and that were left out. */
  readonly blockedHosts?: readonly string[];
}

export type Attachments = {
  readonly [kind in 'screenshot' | 'mhtml' | 'pdf' | 'snapshot' | 'trace' | 'archive']?: Uint8Array;
};

interface Fetched {
  readonly fetchedBy: FetchedBy;
  readonly diagnostics?: Diagnostics;
  readonly attachments?: Attachments;
  /** What the browser held for the host after the visit. Over plain HTTP, the headers tell. */
  readonly cookies?: readonly NamedValue[];
  /** How long the server took to begin its answer. */
  readonly latencyMs?: number;
  /** The name of the shortcut that served this page. */
  readonly shortcut?: string;
  /** The page that the shortcut served has scripts that the browser would ask for again, and that the site may replace. */
  readonly runsScripts?: boolean;
  /** The shortcut's next check may yet show the page to be wrong. */
  readonly isProvisional?: boolean;
  /** The shortcuts that this full load has checked, and found right. */
  readonly confirmed?: readonly string[];
  /** The shortcuts that have just proved wrong. All that they served must be loaded again in full. */
  readonly disproved?: readonly string[];
  /** The ids of the visits that a shortcut served while the site was replacing a script. They must be made again. */
  readonly outdated?: readonly number[];
  /** Why the page needs the browser. */
  readonly why?: string;
  /** What is now known of a site, for a later run. */
  readonly learned?: { readonly origin: string; readonly parts: LearnedParts };
}

interface Answered extends Fetched {
  /** Where the page was when it was read: a script may have changed the address. */
  readonly url: string;
  readonly status: number;
  readonly headers: HeaderMap;
}

/** A URL that a handler has asked for. `data` is JSON. */
export interface Enqueued {
  readonly url: string;
  readonly data: string;
}

/** One of a page's own requests, for data or a script, that met an error which may pass. */
export interface LostRequest {
  readonly url: string;
  readonly error: string;
  readonly status?: number;
  readonly retryAfter?: string;
}

export interface PageCapture extends Answered {
  readonly kind: 'page';
  readonly html: string;
  readonly content: Content;
  /** The HTML as the server sent it, when a setting asks for it. */
  readonly original?: string;
  /** The server's HTML alone is known to give this page, so that its validators can be trusted. */
  readonly isStatic: boolean;
  /** Steps or a handler have acted on it, which a second load would repeat. */
  readonly isScripted?: boolean;
  readonly enqueued?: readonly Enqueued[];
  /** The addresses of the panels that exploring has opened in it. */
  readonly places?: readonly string[];
  readonly responses?: readonly PageResponse[];
  /** The page may be incomplete, or an error view. */
  readonly lost?: LostRequest;
  readonly cutShort?: string;
}

export interface FileCapture extends Answered {
  readonly kind: 'file';
  readonly body: Uint8Array;
}

/** A redirect is never followed within a visit: its target is admitted and paced like any other URL. */
export interface RedirectCapture extends Answered {
  readonly kind: 'redirect';
  readonly to: string;
  /** The site sent nobody anywhere: the address showed what `to` has shown. */
  readonly isSamePage?: boolean;
}

export interface FailureCapture extends Fetched, SkipReason {
  readonly kind: 'failure';
  /** The browser or worker was lost, most likely through no fault of this page. */
  readonly blameless?: boolean;
  /** A rule's step failed. Another try might send its form again, so there is none. */
  readonly isOfStep?: boolean;
}

/** `unchanged` answers a visit's validators; `needs-browser` says that a shortcut cannot serve this page. */
export interface NoticeCapture extends Fetched {
  readonly kind: 'unchanged' | 'needs-browser';
}

export type Capture = PageCapture | FileCapture | RedirectCapture | FailureCapture | NoticeCapture;

/** Something about the crawl as a whole that its user should hear. */
export interface Notice {
  readonly url: string;
  readonly message: string;
}

/** The port between the frontier and whatever renders: the local pool or a cluster. */
export interface VisitSource {
  /** Leases the best URL that may start now, if there is one. */
  take(): Visit | undefined;
  /** The visit's request has left for the server. The host's delay runs from here. */
  started(visit: Visit): void;
  /** The page has been read, and is still being explored. Its links may be followed meanwhile. */
  preview?(visit: Visit, page: PageCapture): void;
  /** Resolves when the host's pace allows a further request of this visit. `delayMs` is what robots.txt asks for. */
  turn?(visit: Visit, url: string, delayMs: number): Promise<void>;
  /** Aborts once nobody waits for the visit any longer. */
  signalOf?(visit: Visit): AbortSignal | undefined;
  /** Ends a lease. A visit that is not leased, because it was settled already, is ignored. */
  settle(visit: Visit, capture: Capture): Promise<void>;
  /** Nothing is leased and nothing more will start. */
  done(): boolean;
  /** Calls `listener` whenever `take` or `done` may have a new answer. */
  onChange(listener: () => void): void;
}

/** A URL's record: a line of `export --format jsonl`, an item of the dataset, a page of the library's loop. */
export interface PageRecord {
  readonly url: string;
  readonly finalUrl?: string;
  readonly state: State;
  readonly reason?: Reason;
  readonly message?: string;
  readonly status?: number;
  readonly contentType?: string;
  readonly fetchedAt?: string;
  readonly fetchedBy?: FetchedBy;
  readonly depth: number;
  readonly parent?: string;
  readonly score: number;
  readonly relevance?: number;
  readonly duplicateOf?: string;
  /** A saved page with nearly the same main text. */
  readonly similarTo?: string;
  /** Every saved page has one. */
  readonly kind?: PageKind;
  readonly title?: string;
  readonly author?: string;
  /** ISO 8601, as is `modifiedAt`. */
  readonly publishedAt?: string;
  readonly modifiedAt?: string;
  readonly description?: string;
  readonly keywords?: readonly string[];
  readonly language?: string;
  readonly summary?: string;
  /** Those of its main text. */
  readonly headings?: readonly string[];
  readonly links?: readonly string[];
  readonly fields?: Content['fields'];
  readonly items?: readonly Item[];
  /** Those that `capture` names, in the order met. */
  readonly responses?: readonly PageResponse[];
  readonly jsonLd?: Content['jsonLd'];
  readonly openGraph?: Content['openGraph'];
  readonly text?: string;
  readonly mainText?: string;
  readonly cutShort?: string;
  readonly html?: string;
  /** This and all that follow are paths within the crawl's folder. */
  readonly file?: string;
  readonly screenshot?: string;
  readonly mhtml?: string;
  readonly pdf?: string;
  /** HTML that looks as the page did before it was explored, with no script. */
  readonly snapshot?: string;
  readonly trace?: string;
  readonly archive?: string;
}
