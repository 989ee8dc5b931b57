/** Opens a workspace and serves the dashboard over it. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { count, parsed, text } from '../config/values.js';
import { CrawlError, causeOf, UsageError } from '../errors.js';
import { canTellPeers } from '../net/peer.js';
import { newToken } from '../net/token.js';
import { Workspace } from '../workspace/workspace.js';
import { checked } from './api/input.js';
import { dashboardApp } from './app.js';
import { isLoopback } from './guard.js';

export interface DashboardFlags {
  readonly storage: string;
  readonly port: string;
  readonly host: string;
  readonly maxRunning: string;
  readonly token?: string;
}

export interface Dashboard {
  /** The address to open. It carries a token where the system cannot tell who connects. */
  readonly url: string;
  /** The address with a token, where `url` needs none. It lets in a connection that is not the owner's. */
  readonly urlWithToken?: string;
  /** Stops the crawls too. They go on at the next start. */
  close(): Promise<void>;
}

const FLAGS = {
  '--storage': text(),
  '--host': text(),
  '--port': parsed('a port from 0 to 65535', (input) =>
    /^\d+$/.test(String(input)) && Number(input) <= 65_535 ? Number(input) : undefined,
  ),
  '--max-running': count(1),
  '--token': parsed('16 or more ASCII characters, without spaces', (input) =>
    /^[!-~]{16,}$/.test(String(input)) ? String(input) : undefined,
  ).optional(),
};

/** A page's URL, of up to 8,000 characters, travels escaped in a query and again in the Referer. */
const LARGEST_HEADERS = 64 * 1024;

export async function startDashboard(flags: DashboardFlags, warn: (message: string) => void): Promise<Dashboard> {
  const { storage, host, token } = flags;
  const { '--port': port, '--max-running': maxRunning } = checked(FLAGS, {
    '--storage': storage,
    '--host': host,
    '--port': flags.port,
    '--max-running': flags.maxRunning,
    '--token': token,
  });
  if (!token && !isLoopback(host))
    throw new UsageError(`--host ${host} lets other machines in, so it needs --token or DOWSER_TOKEN`);
  const workspace = new Workspace({ storage, maxRunning, warn });
  const access = { token: token ?? newToken(), isLocal: !token };
  const server = createServer(
    { maxHeaderSize: LARGEST_HEADERS },
    getRequestListener(dashboardApp(workspace, access).fetch),
  );
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    await workspace.close();
    const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    throw new CrawlError(
      isTaken ? `port ${port} is in use; choose another with --port` : `cannot listen on ${host}: ${causeOf(error)}`,
    );
  }
  const url = `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/`;
  // A token that the user gave is not printed. A browser sends no fragment, so no log holds the one that was made.
  const urlWithToken = token ? undefined : `${url}#token=${access.token}`;
  return {
    ...(urlWithToken && !(await canTellPeers(server)) ? { url: urlWithToken } : { url, urlWithToken }),
    close(): Promise<void> {
      server.close().closeAllConnections();
      return workspace.close();
    },
  };
}
