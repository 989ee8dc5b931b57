/** The dashboard's routes: the JSON API, and the web page that uses it. */
import { fileURLToPath } from 'node:url';
import { serveStatic } from '@hono/node-server/serve-static';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { CrawlError, causeOf, UsageError } from '../errors.js';
import { ConflictError, NotFoundError } from '../workspace/errors.js';
import type { Workspace } from '../workspace/workspace.js';
import { crawlRoutes } from './api/crawls.js';
import { exportRoutes } from './api/exports.js';
import { fileRoutes } from './api/files.js';
import { optionRoutes } from './api/options.js';
import { pageRoutes } from './api/pages.js';
import { previewRoutes } from './api/previews.js';
import { problemRoutes } from './api/problems.js';
import { type Access, loopbackNamesOnly, ownerOrTokenOnly, ownPageOnly } from './guard.js';

const PUBLIC = fileURLToPath(new URL('./public', import.meta.url));
const PAGE_POLICY =
  "default-src 'self'; base-uri 'none'; form-action 'self'; object-src 'none'; frame-ancestors 'none'";
const DATA_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";
/** Room for about 100,000 seeds. */
const LARGEST_BODY_MB = 10;

const safeHeaders: MiddlewareHandler = async (c, next) => {
  const isData = c.req.path.startsWith('/api/');
  c.header('Content-Security-Policy', isData ? DATA_POLICY : PAGE_POLICY);
  c.header('Cache-Control', isData ? 'no-store' : 'no-cache');
  c.header('Cross-Origin-Resource-Policy', 'same-origin');
  c.header('Referrer-Policy', 'same-origin');
  c.header('X-Content-Type-Options', 'nosniff');
  c.header('X-DNS-Prefetch-Control', 'off');
  await next();
};

const boundedBody = bodyLimit({
  maxSize: LARGEST_BODY_MB * 1024 * 1024,
  onError: (c) => c.json({ error: `the body is over ${LARGEST_BODY_MB}MB` }, 413),
});

function answerTo(error: Error, c: Context): Response {
  if (error instanceof HTTPException) return c.json({ error: error.message }, error.status);
  if (error instanceof UsageError) return c.json({ error: error.message, fields: error.fields }, 400);
  if (error instanceof NotFoundError) return c.json({ error: error.message }, 404);
  if (error instanceof ConflictError) return c.json({ error: error.message }, 409);
  return c.json({ error: error instanceof CrawlError ? error.message : causeOf(error) }, 500);
}

/** `access` may be left out only for an app that is called within this process, and never listens. */
export function dashboardApp(workspace: Workspace, access?: Access): Hono {
  const app = new Hono().onError(answerTo).use(safeHeaders);
  if (access?.isLocal) app.use(loopbackNamesOnly);
  app.use('/api/*', ownPageOnly);
  if (access) app.use('/api/*', ownerOrTokenOnly(access));
  return app
    .use('/api/*', boundedBody)
    .post('/api/session', (c) => c.json({}))
    .route('/api/options', optionRoutes(workspace))
    .route('/api/previews', previewRoutes())
    .route('/api/crawls', crawlRoutes(workspace))
    .route('/api/crawls', pageRoutes(workspace.folders))
    .route('/api/crawls', problemRoutes(workspace.folders))
    .route('/api/crawls', fileRoutes(workspace.folders))
    .route('/api/crawls', exportRoutes(workspace.folders))
    .all('/api/*', (c) => c.json({ error: `there is no route ${c.req.method} ${c.req.path}` }, 404))
    .get('/assets/*', serveStatic({ root: PUBLIC }), (c) => c.notFound())
    .get('*', serveStatic({ root: PUBLIC, path: 'index.html' }));
}
