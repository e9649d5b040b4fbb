// Each check lists what a hand-written table lacks, or has too much of.
import { toString as textOf } from 'mdast-util-to-string';
import { spansIn } from './pages.ts';

function compare(what, real, documented) {
  const without = (names, others) => [...new Set(names)].filter((name) => !others.includes(name));
  return [
    ...without(real, documented).map((name) => `${what} ${name} is not documented`),
    ...without(documented, real).map((name) => `${what} ${name} is not real`),
  ];
}

export function toolFaults(pages, { tools }) {
  const real = tools.flatMap(({ name, inputSchema: { properties = {}, required = [] } }) => [
    name,
    ...Object.keys(properties).map((field) => `${name}(${field}${required.includes(field) ? '' : '?'})`),
  ]);
  const rows = pages.get('docs/reference.md').rows('tool');
  const documented = rows.flatMap((cells) => [
    textOf(cells[0]),
    ...spansIn(cells[1]).map((field) => `${textOf(cells[0])}(${field})`),
  ]);
  return compare('tool', real, documented);
}

/** One that is listed and not real is found with all the other names. */
export function variableFaults(pages, { variables }) {
  const listed = pages
    .get('docs/reference.md')
    .rows('variable')
    .flatMap((cells) => spansIn(cells[0]));
  return compare(
    'variable',
    variables.filter((name) => !listed.includes(name)),
    [],
  );
}

export function scriptFaults(pages, { scripts }) {
  const { spans } = pages.get('docs/architecture.md');
  const isNamed = (name) => spans.includes(`npm run ${name}`) || spans.includes(`npm ${name}`);
  return compare('npm script', scripts, [...scripts.filter(isNamed), 'prepare']);
}
