/** What each command's `--help` ends with. */
import type { Command } from 'commander';

const EXAMPLES: Readonly<Record<string, readonly string[]>> = {
  dowser: [
    'crawl https://example.com --max-pages 50 --out storage/first',
    'export storage/first --format markdown -o first-md',
    'ui',
  ],
  crawl: [
    'crawl https://example.com/docs/ --scope prefix --out storage/docs',
    "crawl https://example.com --topic 'river otters' --max-pages 100",
    'crawl https://example.com/shop/ --item auto --scope listing --out storage/shop',
  ],
  resume: ['resume storage/docs --max-pages 500', 'resume storage/docs --retry-failed'],
  status: ['status storage/docs'],
  export: [
    'export storage/docs --format markdown -o docs-md',
    'export storage/docs --format chunks -o chunks.jsonl',
    'export storage/shop --items --unique-by link -o products.csv',
  ],
  search: ["search storage/docs 'request timeout'"],
  explain: ['explain storage/docs /docs/intro'],
  problems: ['problems storage/docs --kind broken-link'],
  get: ['get https://example.com/docs/intro'],
  suggest: ['suggest https://example.com/shop/'],
  shot: ['shot https://example.com/app -o shot'],
  recrawl: ['recrawl storage/docs --diff', 'recrawl storage/docs --quick'],
  changes: ['changes storage/docs --recrawl 1 --diff'],
  login: ['login https://example.com/login --session me.json'],
  ui: ['ui --storage storage --port 4680'],
  mcp: ['mcp --storage storage --allow-private'],
  worker: ['worker --redis redis://127.0.0.1:6379'],
};

export function addExamples(program: Command): void {
  for (const command of [program, ...program.commands]) {
    const lines = EXAMPLES[command.name()]?.map((example) => `  dowser ${example}`);
    if (lines) command.addHelpText('after', ['', 'Examples:', ...lines].join('\n'));
  }
}
