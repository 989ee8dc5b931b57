import { type ReactNode, useMemo } from 'react';
import type { RemoteOption } from '../../../workspace/remote-options.js';
import { Command } from '../parts/text.js';
import { useFormSchema } from './fields.js';
import { commandOf, folderFor, type Values } from './values.js';

/** It writes into the dashboard's storage folder wherever it is run, so that its crawl is listed. */
export function CrawlCommand({ options, values }: { options: readonly RemoteOption[]; values: Values }): ReactNode {
  const { storage } = useFormSchema();
  // Another command needs another folder, but the text must hold still while it is being copied.
  const now = useMemo(() => new Date(), [JSON.stringify(values)]);
  return <Command text={commandOf(options, values, folderFor(storage, values, now))} />;
}
