// Serves a real site on loopback as a static host would, with latency and with answers that may be cached.
import { once } from 'node:events';
import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, extname, join, resolve } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { contentType } from 'mime-types';
import { folderOf } from './build.mjs';

const LATENCY_MS = 20;
const HEADERS = {
  'cache-control': 'max-age=600',
  // Real pages name outside hosts. This keeps the browser from asking for them.
  'content-security-policy': "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:",
  'x-dns-prefetch-control': 'off',
};

/** Debian's documentation links to scripts of other packages, which were unpacked into the same folder. */
function fileAt(folder, path) {
  try {
    const kind = lstatSync(join(folder, path));
    if (kind.isSymbolicLink()) return fileAt(folder, resolve(dirname(path), readlinkSync(join(folder, path))));
    return kind.isFile() ? join(folder, path) : undefined;
  } catch {
    return undefined;
  }
}

export async function serveRealSite(site) {
  const folder = folderOf(site);
  let requests = 0;
  const server = createServer(({ url }, response) => {
    requests++;
    const path = join('/', site.root, join('/', unescapeUrl(url.split('?')[0])));
    const names = path.endsWith('/') ? [`${path}index.html`] : [path, `${path}.html`];
    const file = names.map((name) => fileAt(folder, name)).find(Boolean);
    const type = file ? contentType(extname(file)) || 'application/octet-stream' : 'text/plain';
    const body = file ? readFileSync(file) : 'not found';
    setTimeout(() => response.writeHead(file ? 200 : 404, { ...HEADERS, 'content-type': type }).end(body), LATENCY_MS);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    url: origin + site.start,
    scope: `^${origin.replaceAll('.', '\\.')}${site.scope}`,
    requests: () => requests,
    countComplete: (records) => records.length,
    close: () => server.close().closeAllConnections(),
  };
}
