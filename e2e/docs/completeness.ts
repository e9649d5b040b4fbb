// Each check lists what the reference lacks, or has too much of.
import { toString as textOf } from 'mdast-util-to-string';
import { DEFAULT_BRAIN_SETTINGS } from '../../addons/brain/core/api.ts';
import { DEFAULT_SETTINGS } from '../../core/settings.ts';
import { targetOf } from './links.ts';
import { nodesIn, spansIn } from './pages.ts';
import { routeName } from './product.ts';

function compare(what, real, documented) {
  const without = (names, others) => [...new Set(names)].filter((name) => !others.includes(name));
  return [
    ...without(real, documented).map((name) => `${what} ${name} is not documented`),
    ...without(documented, real).map((name) => `${what} ${name} is not real`),
  ];
}

const namesIn = (page, column) => page.rows(column).flatMap(({ cells }) => spansIn(cells[0]));

export function commandFaults(pages, { commands }) {
  const reference = pages.get('docs/reference.md');
  const groups = new Map(reference.rows('group').map(({ cells }) => [textOf(cells[0]), spansIn(cells[1])]));
  const documented = reference.rows('command').flatMap(({ cells: [names, options] }) => {
    const grouped = nodesIn(options, 'emphasis').flatMap((group) => groups.get(textOf(group)));
    // The reference says once which commands take --json.
    return spansIn(names).map((usage) => [usage.replace(/ [A-Z[].*/, ''), [...spansIn(options), ...grouped]]);
  });
  const takesJson = (name) => (['hook', 'mcp'].includes(name) ? [] : ['--json']);
  return [
    ...compare('command', [...commands.keys()], [...new Map(documented).keys()]),
    ...documented.flatMap(([name, flags]) =>
      commands.has(name) ? compare(`${name}: flag`, commands.get(name), [...flags, ...takesJson(name)]) : [],
    ),
  ];
}

export function toolFaults(pages, { tools }) {
  const real = tools.flatMap(({ name, inputSchema: { properties = {}, required = [] } }) => [
    name,
    ...Object.keys(properties).map((field) => `${name}(${field}${required.includes(field) ? '' : '?'})`),
  ]);
  const rows = pages.get('docs/reference.md').rows('tool');
  const documented = rows.flatMap(({ cells }) => [
    textOf(cells[0]),
    ...spansIn(cells[1]).map((field) => `${textOf(cells[0])}(${field})`),
  ]);
  return compare('tool', real, documented);
}

export function routeFaults(pages, { routes }) {
  const page = pages.get('docs/http.md');
  const rows = page.rows('route');
  const isOurs = ({ path }) => path.startsWith('/api/agent/');
  const withAccess = (name, access) => `${name} (${access.toLowerCase().replace('by ', '')})`;
  const documented = rows.flatMap(({ cells, section }) =>
    spansIn(cells[0]).map((name) => withAccess(name, section)),
  );
  const real = routes.filter((route) => !isOurs(route) || !page.spans.includes(routeName(route)));

  // A request names its fields, or links to the page that does.
  const unnamedFields = (route) => {
    const request = rows.find(({ cells }) => spansIn(cells[0]).includes(routeName(route)))?.cells[1];
    if (!request) return [];
    const linked = nodesIn(request, 'link').flatMap(({ url }) => pages.get(targetOf(page, url).path).spans);
    const named = [...spansIn(request), ...linked].map((span) => span.replace(/\?$/, ''));
    return Object.keys(route.input.shape ?? {}).filter((field) => !named.includes(field));
  };
  return [
    ...compare(
      'route',
      real.map((route) => withAccess(routeName(route), route.access)),
      documented,
    ),
    ...routes.flatMap((route) => compare(`${routeName(route)}: field`, unnamedFields(route), [])),
  ];
}

export function settingFaults(pages) {
  const real = Object.entries(DEFAULT_SETTINGS).map(
    ([name, value]) => `${name}=${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  const rows = pages.get('docs/reference.md').rows('setting');
  const documented = rows.map(({ cells }) => `${spansIn(cells[0])}=${spansIn(cells[1])}`);
  const ofBrain = namesIn(pages.get('docs/brain.md'), 'name');
  return [
    ...compare('setting', real, documented),
    ...compare('brain setting', Object.keys(DEFAULT_BRAIN_SETTINGS), ofBrain),
  ];
}

/** One that is listed and not real is found with all the other names. */
export function variableFaults(pages, { variables }) {
  const listed = namesIn(pages.get('docs/reference.md'), 'variable');
  return compare(
    'variable',
    variables.filter((name) => !listed.includes(name)),
    [],
  );
}

export function scriptFaults(pages, { scripts }) {
  const { spans } = pages.get('docs/contributing.md');
  const isNamed = (name) => spans.includes(`npm run ${name}`) || spans.includes(`npm ${name}`);
  return compare('npm script', scripts, [...scripts.filter(isNamed), 'prepare']);
}
