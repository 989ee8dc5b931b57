/** The workspace of an MCP server. It is opened when it is first needed, so that reading a page makes no folder. */
import { join, resolve } from 'node:path';
import { isLocked } from '../store/lock.js';
import { Folders } from '../workspace/folders.js';
import { Workspace, type WorkspaceSettings } from '../workspace/workspace.js';

export class Crawls {
  readonly folders: Folders;
  #workspace?: Workspace;

  constructor(private readonly settings: WorkspaceSettings) {
    this.folders = new Folders(resolve(settings.storage));
  }

  /** A dashboard and other servers may share the storage folder, so each takes the first queue that is free. */
  get workspace(): Workspace {
    for (let number = 1; !this.#workspace; number++) {
      const queueFolder = `.mcp-${number}`;
      if (!isLocked(join(this.settings.storage, queueFolder)))
        this.#workspace = new Workspace({ ...this.settings, queueFolder });
    }
    return this.#workspace;
  }

  async close(): Promise<void> {
    await this.#workspace?.close();
  }
}
