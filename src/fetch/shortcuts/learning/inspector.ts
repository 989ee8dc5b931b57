/** Looks through a server's page for what only a browser could tell the effect of. A copy of it can work in a thread. */

import type { Element } from 'domhandler';
import type { Extraction } from '../../../config/extraction.js';
import { selectorsAt } from '../../../config/extraction.js';
import type { Parsed } from '../../../content/page.js';
import { selected } from '../../../extract/fields.js';
import type { Contacts, SavedDisplays } from './displays.js';
import { contactsIn, Displays } from './displays.js';
import type { SavedSignals } from './harmless-signals.js';
import { HarmlessSignals } from './harmless-signals.js';
import type { Files, Inputs, InputsCopy } from './inputs.js';
import { InputReader } from './inputs.js';
import type { Scripts } from './scripts.js';
import { scriptsOf } from './scripts.js';
import { selectedSignals } from './signals.js';
import type { SavedStyleSheets } from './style-sheets.js';
import { StyleSheets } from './style-sheets.js';

export interface ServerPage extends Parsed {
  readonly scripts: Scripts;
}

/** All that is needed of a page's tree to judge the page. It is plain data. */
export interface Inspection {
  readonly url: string;
  readonly scripts: Omit<Scripts, 'inline'>;
  /** Its signals that no matching page has had. */
  readonly unknown: readonly string[];
  /** Notes on its styles have been written into its tree. */
  readonly hasNotes: boolean;
}

export interface SavedInspector {
  readonly signals: SavedSignals;
  readonly displays: SavedDisplays;
  readonly styleSheets: SavedStyleSheets;
}

export interface InspectorCopy extends SavedInspector {
  readonly inputs: InputsCopy;
}

export const serverPage = (parsed: Parsed): ServerPage => ({
  ...parsed,
  scripts: scriptsOf({ url: parsed.source.url, elements: parsed.elements }),
});

export const bodyOf = ({ elements }: Pick<Parsed, 'elements'>): Element =>
  elements.find(({ name }) => name === 'body') ?? (elements[0] as Element);

export class Inspector {
  readonly displays: Displays;
  readonly styleSheets: StyleSheets;
  readonly inputs: InputReader;
  signals: HarmlessSignals;

  constructor(
    private readonly extraction: Extraction,
    saved?: SavedInspector & Partial<InspectorCopy>,
  ) {
    this.signals = new HarmlessSignals(saved?.signals);
    this.displays = new Displays(saved?.displays);
    this.styleSheets = new StyleSheets(saved?.styleSheets);
    this.inputs = new InputReader(saved?.inputs);
  }

  /** If nothing in the page is unknown, this writes the notes on its styles into its tree. */
  inspect(page: ServerPage, files: Files): Inspection {
    const { inline: _, ...scripts } = page.scripts;
    const contacts = contactsIn(bodyOf(page));
    const unknown = [
      ...this.signals.unknownOf(this.inputsOf(page, files).signals),
      ...this.unknownStyles(page, contacts),
    ];
    return { url: page.source.url, scripts, unknown, hasNotes: !unknown.length && this.displays.applyTo(contacts) > 0 };
  }

  unknownStyles({ source, elements }: ServerPage, contacts: Contacts): string[] {
    return [...this.styleSheets.unknownOf({ url: source.url, elements }), ...this.displays.unknownOf(contacts)];
  }

  /** Scripts may change what the user's selectors read, which only a page on which they match can show. */
  inputsOf({ source, document, elements, scripts }: ServerPage, files: Files): Inputs {
    const inputs = this.inputs.read({ url: source.url, elements }, scripts, files);
    const signals = scripts.template
      ? selectedSignals(selected({ document, regions: new Map() }, selectorsAt(this.extraction, source.url), source))
      : [];
    return signals.length ? { ...inputs, signals: new Set([...inputs.signals, ...signals]) } : inputs;
  }

  save(): SavedInspector {
    return { signals: this.signals.save(), displays: this.displays.save(), styleSheets: this.styleSheets.save() };
  }
}
