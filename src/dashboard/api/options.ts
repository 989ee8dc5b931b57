/** The route from which a form is made. */
import { Hono } from 'hono';
import { REMOTE_OPTIONS, type RemoteOption } from '../../workspace/remote-options.js';
import type { Workspace } from '../../workspace/workspace.js';

export interface FormSchema {
  readonly options: readonly RemoteOption[];
  /** The absolute path of the folder of crawls. */
  readonly storage: string;
}

export const optionRoutes = (workspace: Workspace): Hono =>
  new Hono().get('/', (c) =>
    c.json({ options: REMOTE_OPTIONS, storage: workspace.folders.storage } satisfies FormSchema),
  );
