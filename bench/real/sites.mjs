// Real sites: documentation as Debian ships it, and the Markdown of npm packages put through site generators.
// `scope` is a pattern for paths. A site with `npm` is what `run` leaves in `root`, given `files`.

/** A module that lists the Markdown of undici's manual, for the generators that do not read Markdown themselves. */
const MANUAL = `import { readdirSync, readFileSync } from 'node:fs';
import { marked } from 'marked';
const folder = 'node_modules/undici/docs/docs/api/';
export const names = readdirSync(folder).map((file) => file.replace('.md', ''));
export const htmlOf = (name) =>
  marked.parse(readFileSync(folder + name + '.md', 'utf8')).replace(/href="[^":]*?([\\w-]+)\\.md/g, 'href="/api/$1');`;

export const SITES = {
  sphinx: {
    debian: ['python-flask-doc', 'libjs-sphinxdoc', 'libjs-jquery', 'libjs-underscore'],
    root: 'usr/share/doc/python-flask-doc/html',
    start: '/index.html',
    scope: '/[^_]',
  },
  postgresql: {
    debian: ['postgresql-doc-15'],
    root: 'usr/share/doc/postgresql-doc-15/html',
    start: '/index.html',
    scope: '/[^#?]*\\.html',
    isLarge: true,
  },
  javadoc: {
    debian: ['libcommons-io-java-doc', 'libjs-jquery', 'libjs-jquery-ui'],
    root: 'usr/share/doc/libcommons-io-java/api',
    start: '/org/apache/commons/io/input/package-summary.html',
    scope: '/org/apache/commons/io/input/[^/]*$',
  },
  mdbook: {
    debian: ['rust-doc', 'libjs-highlight.js'],
    root: 'usr/share/doc/rust-doc/html',
    start: '/nomicon/index.html',
    scope: '/nomicon/(?!print)',
  },
  rustdoc: {
    debian: ['rust-doc', 'libjs-highlight.js'],
    root: 'usr/share/doc/rust-doc/html',
    start: '/std/io/index.html',
    scope: '/std/io/',
  },
  vitepress: {
    npm: ['vitepress@1.6.4', 'undici@7.30.5', 'marked@16'],
    files: {
      'manual.js': MANUAL,
      'site/index.md': '# undici\n\nAn HTTP client for Node.js. Start with the [client](/api/Client).',
      'site/.vitepress/config.js': `import { names } from '../../manual.js';
        const sidebar = [{ text: 'API', items: names.map((name) => ({ text: name, link: '/api/' + name })) }];
        export default { title: 'undici', ignoreDeadLinks: true, cleanUrls: true, markdown: { html: false, attrs: { disable: true } },
          themeConfig: { sidebar, search: { provider: 'local' } } };`,
    },
    run: 'cp -r node_modules/undici/docs/docs/api site/api && vitepress build site',
    root: 'site/.vitepress/dist',
    start: '/',
    scope: '/($|api/)',
  },
  next: {
    npm: ['next@15.5.31', 'react@19.3.1', 'react-dom@19.3.1', 'undici@7.30.5', 'marked@16'],
    files: {
      'manual.js': MANUAL,
      'next.config.js': `export default { output: 'export', experimental: { cpus: 1 } };`,
      'app/layout.js': `import Link from 'next/link';
        import { names } from '../manual.js';
        export default ({ children }) => <html lang="en"><body>
          <nav>{names.map((name) => <Link key={name} href={'/api/' + name}>{name} </Link>)}</nav><main>{children}</main></body></html>;`,
      'app/page.js': 'export default () => <h1>undici, an HTTP client for Node.js</h1>;',
      'app/api/[name]/page.js': `import { htmlOf, names } from '../../../manual.js';
        export const generateStaticParams = () => names.map((name) => ({ name }));
        export const generateMetadata = async ({ params }) => ({ title: (await params).name });
        export default async ({ params }) => <article dangerouslySetInnerHTML={{ __html: htmlOf((await params).name) }} />;`,
    },
    run: 'next build',
    root: 'out',
    start: '/',
    scope: '/($|api/)',
  },
  sveltekit: {
    npm: [
      '@sveltejs/kit@2.70.4',
      '@sveltejs/adapter-static@3.0.11',
      '@sveltejs/vite-plugin-svelte@5.1.0',
      'svelte@5.63.0',
      'vite@6.4.6',
      'undici@7.30.5',
      'marked@16',
    ],
    files: {
      'manual.js': MANUAL,
      'vite.config.js': `import { sveltekit } from '@sveltejs/kit/vite';
        export default { plugins: [sveltekit()] };`,
      'svelte.config.js': `import adapter from '@sveltejs/adapter-static';
        export default { kit: { adapter: adapter(), prerender: { crawl: false, handleHttpError: 'ignore' } } };`,
      'src/app.html':
        '<!doctype html><html lang="en"><head>%sveltekit.head%</head><body><div>%sveltekit.body%</div></body></html>',
      'src/routes/+layout.server.js': `import { names } from '../../manual.js';
        export const prerender = true;
        export const load = () => ({ names });`,
      'src/routes/+layout.svelte': `<script>let { data, children } = $props();</script>
        <nav>{#each data.names as name}<a href="/api/{name}">{name}</a>{/each}</nav><main>{@render children()}</main>`,
      'src/routes/+page.svelte':
        '<svelte:head><title>undici</title></svelte:head><h1>undici, an HTTP client for Node.js</h1>',
      'src/routes/api/[name]/+page.server.js': `import { htmlOf, names } from '../../../../manual.js';
        export const entries = () => names.map((name) => ({ name }));
        export const load = ({ params: { name } }) => ({ name, html: htmlOf(name) });`,
      'src/routes/api/[name]/+page.svelte': `<script>let { data } = $props();</script>
        <svelte:head><title>{data.name}</title></svelte:head><article>{@html data.html}</article>`,
    },
    run: 'vite build',
    root: 'build',
    start: '/',
    scope: '/($|api/)',
  },
};
