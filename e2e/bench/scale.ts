import { launchBrowser } from './browser.ts';
import { type Figure, interleave, mapValues, median, quantile, residentMb, takeTurns } from './measure.ts';
import { Site } from './site.ts';

const SIZES = { usual: [500, 100_000], large: [5000, 1_000_000], noHistory: [5000, 0] };
/** The live state is ten times the usual, and nothing may grow faster. */
const LIVE_STATE = 10;
/** What counts as no growth, given the noise. */
const FLAT = 1.2;
/** The longest wait that a person takes for none. */
const INSTANT_MS = 100;

/** For samples that take seconds each. */
const FEW = { rounds: 3, warmUp: 0 };

type Sites = Record<keyof typeof SIZES, Site>;

function againstUsual(name: string, { large, usual }, { unit = 'ms', target = LIVE_STATE } = {}): Figure {
  return { name, value: large, unit, floor: { name: 'usual size', value: usual }, target };
}

/** Two rows: the growth with everything, and the part of it that is due to history. */
function growth(name: string, values, { unit = 'ms', target = LIVE_STATE } = {}): Figure[] {
  const floor = { name: 'no history', value: values.noHistory };
  return [
    againstUsual(name, values, { unit, target }),
    { name: 'the same', value: values.large, unit, floor, target: FLAT },
  ];
}

async function startFigures(sites: Sites): Promise<Figure[]> {
  const starts = mapValues(sites, (site) => () => site.cleanStartMs());
  const ms = await interleave(starts, { rounds: 7, warmUp: 0 });
  const mb = mapValues(sites, ({ home }) => residentMb(home.hub.pid));
  return [...growth('start-up', ms), ...growth('memory of the hub after it', mb, { unit: 'MB' })];
}

async function panelFigures(sites: Sites): Promise<Figure[]> {
  const browser = await launchBrowser();
  try {
    const opens = mapValues(sites, (site) => () => site.openPanelMs(browser));
    return growth('opening the panel', await interleave(opens, { rounds: 5, warmUp: 1 }));
  } finally {
    await browser.close();
  }
}

async function replyFigures(sites: Sites): Promise<Figure[]> {
  const samplers = {};
  for (const [name, site] of Object.entries(sites)) samplers[name] = await site.replySampler();
  const samples = await takeTurns(samplers, { rounds: 150, warmUp: 20 });
  const usually = mapValues(samples, median);
  const tails = mapValues(samples, (ms) => quantile(ms, 0.99));
  const { searchMs, replies } = await sites.large.repliesDuringSearch();
  return [
    ...growth('reply to tool result', usually, { target: FLAT }),
    againstUsual('its 99th percentile', tails),
    { name: 'a search through every message', value: searchMs, unit: 'ms' },
    {
      name: 'a reply during that search',
      value: median(replies),
      unit: 'ms',
      floor: { name: 'with none', value: usually.large },
      target: 2,
    },
    { name: 'the slowest of those replies', value: Math.max(...replies), unit: 'ms', target: INSTANT_MS },
  ];
}

async function compactionFigures({ usual, large }: Sites): Promise<Figure[]> {
  const slowest = mapValues({ usual, large }, (site) => async () => {
    return Math.max(...(await site.repliesAcrossCompaction()));
  });
  return [againstUsual('the slowest reply across a compaction', await interleave(slowest, FEW))];
}

async function killFigures(sites: Sites): Promise<Figure[]> {
  const starts = mapValues(sites, (site) => () => site.startAfterKillMs());
  return growth('start-up after `kill -9`', await interleave(starts, FEW));
}

export async function measureScale(): Promise<Figure[]> {
  const sites = mapValues(SIZES, () => new Site());
  try {
    for (const [name, size] of Object.entries(SIZES)) await sites[name].fill(...size);
    const figures = [];
    for (const measure of [startFigures, panelFigures, replyFigures, compactionFigures, killFigures]) {
      figures.push(...(await measure(sites)));
    }
    return figures;
  } finally {
    await Promise.all(Object.values(sites).map(({ home }) => home.dispose()));
  }
}
