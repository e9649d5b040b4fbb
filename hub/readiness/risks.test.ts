import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../core/settings.ts';
import { readinessOf } from './risks.ts';

const PHONE = { twoWay: true, paired: true, kinds: ['question'], problem: null };
const ALERT = { ...PHONE, twoWay: false, paired: false };
const QUIET = { from: '22:00', to: '07:00', except: [] };
const SETUP = { id: 'claude', state: 'installed', isUntrusted: false };
const SPENT = { timeMs: 0, rounds: 0, tokens: null };
const OFF = { dialogueState: 'OFF', offReason: 'failed' };

/** One chat that is ready for the night, but for these changes. */
function risksWith({ session = {}, client = {}, settings = {}, ...facts }) {
  const live = {
    token: 'ct_1',
    client: 'claude',
    dialogueState: 'WORKING',
    linked: true,
    hooksActive: true,
    wakeable: true,
  };
  const { general, chats } = readinessOf({
    sessions: [{ ...DEFAULT_SETTINGS, ...live, budget: DEFAULT_SETTINGS, spent: SPENT, ...session }],
    settings: { ...DEFAULT_SETTINGS, ...settings },
    language: 'en',
    totals: { roundsToday: 0 },
    channels: [PHONE],
    clients: new Map([['claude', { label: 'Claude Code', setup: SETUP, ...client }]]),
    ...facts,
  });
  return [...general, ...chats.flatMap(({ risks }) => risks)].map(({ id }) => id);
}

test.each([
  ['nothing amiss', {}, []],
  ['a finished chat', { session: { attention: { kind: 'done' } }, channels: [] }, []],
  ['no channel', { channels: [] }, ['nobody-told']],
  ['a bot that nobody has paired', { channels: [{ ...PHONE, paired: false }] }, ['nobody-told']],
  ['a channel that is sent no questions', { channels: [{ ...PHONE, kinds: ['done'] }] }, ['nobody-told']],
  ['only an alert', { channels: [ALERT] }, ['told-only']],
  ['a broken channel', { channels: [ALERT, { ...PHONE, problem: '401' }] }, ['channel-broken']],
  ['quiet hours', { channels: [{ ...PHONE, quiet: QUIET }] }, ['quiet-hours']],
  [
    'quiet hours that let questions through',
    { channels: [{ ...PHONE, quiet: { ...QUIET, except: ['question'] } }] },
    [],
  ],
  ['keeping awake turned off', { settings: { keepAwake: false } }, ['sleep']],
  ['the day’s rounds nearly used', { totals: { roundsToday: 1900 } }, ['daily-rounds']],
  [
    'Pause all',
    { settings: { allPaused: true }, session: { paused: true, pausedWithAll: true } },
    ['all-paused'],
  ],
  ['a pause', { session: { paused: true } }, ['paused']],
  ['a question', { session: { attention: { kind: 'question' } } }, ['asking']],
  ['a block', { session: { attention: { kind: 'blocked' } } }, ['blocked']],
  ['a closed client', { session: { ...OFF, waking: 'closed', wakeable: false } }, ['off']],
  ['a retry that is due', { session: { ...OFF, waking: 'wakes', resumesAt: 1 } }, []],
  ['only keep-alives', { session: { timedReplyIntervalMs: 30_000 } }, ['autocontinue']],
  ['less time than a night', { session: { spent: { ...SPENT, timeMs: 5 * 3_600_000 } } }, ['maxMinutes']],
  ['few tokens left', { session: { spent: { ...SPENT, tokens: 19e6 } } }, ['maxTokens']],
  ['hooks that never fired', { session: { hooksActive: false, wakeable: false } }, ['no-hooks']],
  ['prompts that nobody sees', { client: { prompts: 'unseen' } }, ['prompts']],
  [
    'the gate in their place',
    { client: { prompts: 'unseen', isGated: () => true }, session: { workspace: '/app' } },
    [],
  ],
  ['an old install', { client: { setup: { ...SETUP, state: 'outdated' } } }, ['outdated']],
  ['hooks that are not trusted', { client: { setup: { ...SETUP, isUntrusted: true } } }, ['untrusted']],
  [
    'a client that only tells of prompts',
    { client: { prompts: 'shown' }, session: { wakeable: false } },
    ['prompts', 'no-waker'],
  ],
  [
    'a headless run, which needs no hooks',
    { session: { linked: false, hooksActive: false, wakeable: false } },
    [],
  ],
])('with %s', (_, changes, risks) => {
  expect(risksWith(changes)).toEqual(risks);
});
