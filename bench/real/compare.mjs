// Compares two crawls of one site, page for page.

/** A place in a page is that page. */
const targetsOf = ({ links }) => new Set(links.map((url) => url.replace(/#(?![/!]).*/s, '')));
const lacking = (wanted, held) => [...wanted].filter((each) => !held.has(each));

function differenceOf(page, reference) {
  if (page.mainText !== reference.mainText) {
    const [lines, expected] = [page, reference].map(({ mainText }) => mainText.split('\n'));
    const at = expected.findIndex((line, index) => line !== lines[index]);
    return `has ${JSON.stringify(lines.at(at)?.slice(0, 100))} for ${JSON.stringify(expected.at(at).slice(0, 100))}`;
  }
  const [lost] = lacking(targetsOf(reference), targetsOf(page).add(page.finalUrl));
  const [extra] = lacking(targetsOf(page), targetsOf(reference).add(page.finalUrl));
  return lost ? `lacks a link to ${lost}` : extra && `has a further link to ${extra}`;
}

/** A line for each page whose main text or links differ, or that only one crawl has. */
export function differences(records, references) {
  // Which of two addresses with one page is saved depends on which is visited first.
  const counterpart = (page, others) =>
    others.find(({ finalUrl }) => finalUrl === page.finalUrl) ??
    others.find(({ mainText }) => mainText === page.mainText);
  const differing = references.flatMap((reference) => {
    const page = counterpart(reference, records);
    const difference = page ? differenceOf(page, reference) : 'is missing';
    return difference ? `${reference.url} (${page?.fetchedBy ?? 'not saved'}) ${difference}` : [];
  });
  const further = records.filter((page) => !counterpart(page, references));
  return [...differing, ...further.map(({ url }) => `${url} is not in the other crawl`)];
}
