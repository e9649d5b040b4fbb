import { describe, expect, test } from 'vitest';
import { generateReference } from '../../build/reference.ts';
import * as complete from './completeness.ts';
import { linkFaults, strayFaults, targetsIn } from './links.ts';
import { commandLineFaults, labelFaults, nameFaults } from './names.ts';
import { nodesIn, Page, readPages } from './pages.ts';
import { readProduct, variablesIn } from './product.ts';

const GUIDE = 'docs/guide.zh-CN.md';
/** The Chinese guide, and the English pages that it covers. */
const IN_GUIDE = /^docs\/(guide|getting-started|chats|goals|away|phone|changes|troubleshooting)\..*/;
const pages = readPages();
const product = await readProduct();

function pageFaults(page, all) {
  return [
    ...linkFaults(page, all),
    ...commandLineFaults(page, product),
    ...nameFaults(page, product),
    ...(page.path === GUIDE ? labelFaults(page, product) : []),
  ];
}

function manualFaults(all, real = product) {
  return [...Object.values(complete).flatMap((check) => check(all, real)), ...strayFaults(all)];
}

test.each([...pages.keys()])('%s names only what is real, and its links lead somewhere', (path) => {
  expect(pageFaults(pages.get(path), pages)).toEqual([]);
});

test('the reference is what "npm run docs" makes of the code', async () => {
  const { source } = pages.get('docs/reference.md');
  const emptied = source.replace(/(<!-- generated: .*? -->).*?(<!-- end -->)/gs, '$1$2');
  expect(await generateReference(emptied), 'Run "npm run docs"').toBe(source);
});

test('the manual has every tool, variable and script, and the READMEs list every page', () => {
  expect(manualFaults(pages)).toEqual([]);
});

test('the two READMEs have the same parts, commands, figures and links', () => {
  const outline = (page) => ({
    parts: nodesIn(page.tree, 'heading', 'paragraph', 'code', 'tableRow').map(({ type }) => type),
    commands: page.shellBlocks.map(({ script }) => script.replace(/ +#.*/g, '')),
    figures: page.source.match(/\d+(\.\d+)*/g).toSorted(),
    links: targetsIn(page).map(({ url }) =>
      url.replace(IN_GUIDE, 'the guide').replace(/(\.zh-CN|-zh|-en)(?=\.)/, ''),
    ),
  });
  expect(outline(pages.get('README.zh-CN.md'))).toEqual(outline(pages.get('README.md')));
});

describe('a planted fault is found', () => {
  test.each([
    ['[x](nowhere.md)', 'nowhere.md does not exist'],
    ['[x](goals.md#nowhere)', 'has no such heading'],
    ['![x](images/nowhere.webp)', 'does not exist'],
    ['`pchat frobnicate`', "unknown command 'frobnicate'"],
    ['`pchat term frobnicate`', "unknown command 'frobnicate'"],
    ['`pchat status --steer`', "unknown option '--steer'"],
    ['```sh not-run="why"\npchat reply ct_1a2b3c4d hi --loud\n```', "unknown option '--loud'"],
    ['```sh not-run="why"\necho "$(pchat term exec --name a)"\n```', "required option '--cmd"],
    ['```sh not-run="why"\npchat run --agent nobody task\n```', 'Allowed choices'],
    ['`--frobnicate`', '--frobnicate is not real'],
    ['`maxFrobs`', 'maxFrobs is not real'],
    ['`wait_for_nobody`', 'wait_for_nobody is not real'],
    ['`PCHAT_FROB=1`', 'PCHAT_FROB is not real'],
    ['`GET /api/reply`', 'GET /api/reply is not real'],
    ['```sh\ncurl http://127.0.0.1:13458/api/frob\n```', '/api/frob is not real'],
    ['`npm run frob`', 'frob is not real'],
    ['`hub/frob.ts`', 'hub/frob.ts is not real'],
    ['点 **并不存在** 按钮', '并不存在 is not in the panel'],
  ])('in a page: %j', (source, fault) => {
    expect(pageFaults(new Page(GUIDE, source), pages)).toEqual([expect.stringContaining(fault)]);
  });

  test.each([
    ['docs/reference.md', /^\| `terminal_list`.*\n/m, '', 'tool terminal_list is not documented'],
    ['docs/reference.md', '`multiple?`', '`multiple`', 'tool ask_user_question(multiple) is not real'],
    ['docs/reference.md', /^\| `PCHAT_LANG`.*\n/m, '', 'variable PCHAT_LANG is not documented'],
    ['README.md', /\(docs\/data\.md/g, '(docs/status.md', 'README.md does not list docs/data.md'],
  ])('in %s, with %s changed', (path, from, to, fault) => {
    const changed = new Page(path, pages.get(path).source.replace(from, to));
    expect(manualFaults(new Map(pages).set(path, changed))).toContain(fault);
  });

  test('in the product, with a new variable', () => {
    const grown = { ...product, variables: variablesIn('process.env.FROB_LEVEL ?? env.PATH') };
    expect(manualFaults(pages, grown)).toEqual(['variable FROB_LEVEL is not documented']);
  });
});
