/** The options of `crawl`, with the types of a program's own rows and data. */
import type { FieldValue } from '../model.js';
import type { AnyData, PageHandler, RecordHandler } from './handler.js';
import type { CrawlOptions } from './options.js';
import type { FieldRules } from './selectors.js';

interface ValueOfType {
  text: string | null;
  number: number | null;
  list: readonly string[];
  url: string | null;
  html: string | null;
}

type ValueOf<Rule> = Rule extends { type: infer Type extends keyof ValueOfType }
  ? ValueOfType[Type]
  : Exclude<FieldValue, number>;

/** The row that the fields of `extract` give. A field with no type is a list where its selector matches several times. */
export type RowOf<Fields> = [Fields] extends [never]
  ? never
  : { readonly [Name in keyof Fields]: ValueOf<Fields[Name]> };

/** The first, unless it was not given. */
export type Given<Type, Otherwise> = [Type] extends [never] ? Otherwise : Type;

export type Hooks<Data = AnyData, Row = object> = {
  [Key in keyof Pick<CrawlOptions, 'beforeLoad' | 'onPage'>]: PageHandler<Data, Row>;
} & { [Key in keyof Pick<CrawlOptions, 'onRecord'>]: RecordHandler<Data, Row> };

export type TypedOptions<Row, Data, Fields extends FieldRules> = Omit<CrawlOptions, keyof Hooks | 'extract'> &
  Hooks<Data, Given<Row, object>> & {
    [Key in keyof Pick<CrawlOptions, 'extract'>]:
      | Fields
      | string
      | readonly string[]
      | ([Row] extends [never] ? never : FieldRules);
  };
