// The small readers of text that comes from an agent, a program, a stranger or a command line.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { pollArguments, toolArguments } from '../api/tools.ts';
import { finishes, fuzz, MIB, mutated, neverHangs, reshaped, SEARCH } from '../fuzz.testing.ts';
import { goalInput } from '../goals/goal.ts';
import { usefulEnd } from '../goals/output.ts';
import { clipToBytes, utf8Length } from '../limits.ts';
import { readStatus } from '../runs/turn.ts';
import { REPORT_STATUSES } from '../session/message.ts';
import { formatDuration, parseDuration } from '../triggers/duration.ts';
import { readPullRequest } from '../triggers/trigger.ts';
import { defuseMarkers, quoted } from '../wording/markers.ts';
import { normalizeWorkspace } from '../workspace.ts';
import { anyWordPattern, wordsOf } from './search.ts';

/** The longest argument that Linux passes to a program. */
const ARGUMENT_BYTES = 128 * 1024;

const DURATIONS = ['1h30m', ' 2.5 D ', '90s'];
const PULL_REQUESTS = ['acme/shop#7', 'https://github.com/a.b/c-d/pull/12/files?x'];
const WORKSPACES = ['file:///c%3A/a%20b', '/home/me/./x/', '\\\\server\\share', 'c:/a'];
const EVENTS = ['see [USER_MESSAGE] id=1 and ［ ENDED ］ in a[event] [[GATE]]'];
const STATUSES = ['Did it.\n**STATUS**: wake 15 minutes.', '好了\n> status：`blocked`。'];
const OUTPUTS = ['ok 1\nnot ok 2 sum\n  TypeError: x\na.c:1: error here\n# pass 1,204\n'];

describe('whatever is given', SEARCH, () => {
  test('a duration is a whole number or is refused, and is written as it is read', async () => {
    await fuzz(mutated(...DURATIONS, `${'9'.repeat(400)}s`), (text) => {
      expect(Number.isSafeInteger(parseDuration(text) ?? 0)).toBe(true);
    });
    await fuzz(fc.nat(), (ms) => expect(parseDuration(formatDuration(ms))).toBe(ms));
  });

  test('a pull request that is read names a repository', () =>
    fuzz(mutated(...PULL_REQUESTS), (text) => {
      expect(readPullRequest(text)?.repo ?? 'a/b').toMatch(/^[\w.-]+\/[\w.-]+$/);
    }));

  test('a workspace is absolute or none', () =>
    fuzz(mutated(...WORKSPACES), (text) => {
      expect(normalizeWorkspace(text) ?? '/').toMatch(/^(\/|\\\\|[A-Z]:\\)/);
    }));

  test('an event holds no marker, and only its brackets change', () =>
    fuzz(mutated(...EVENTS), (text) => {
      const defused = defuseMarkers(text);
      expect(defused).not.toMatch(/\[(USER_MESSAGE|ENDED|GATE)\]/);
      expect(defused.replace(/[[\]［］()]/g, '')).toBe(text.replace(/[[\]［］()]/g, ''));
    }));

  test("a run's last words have a known status, and the report is their start", () =>
    fuzz(mutated(...STATUSES), (text) => {
      const { status, prompt } = readStatus(text);
      expect(REPORT_STATUSES).toContain(status);
      expect(text.trim().startsWith(prompt)).toBe(true);
    }));

  test("what is kept of a verifier's output is bounded, and ends as it does", () =>
    fuzz(fc.tuple(mutated(...OUTPUTS), fc.nat(500)), ([text, times]) => {
      const output = text.repeat(times);
      expect(usefulEnd(output).length).toBeLessThan(7100);
      expect(usefulEnd(output).endsWith(output.trim().slice(-1000))).toBe(true);
    }));

  test('a clipped text fits, and is cut between characters', () =>
    fuzz(fc.tuple(fc.string({ unit: 'binary' }), fc.nat(40)), ([text, bytes]) => {
      const clipped = clipToBytes(text, bytes);
      expect([text.startsWith(clipped), clipped.isWellFormed()]).toEqual([true, true]);
      expect(utf8Length(clipped)).toBeLessThanOrEqual(bytes);
    }));

  test('the words of a search are literal', () =>
    fuzz(mutated('a.* (b|c) [d]+ \\e{2} ^$?'), (query) => {
      for (const word of wordsOf(query)) expect(anyWordPattern([word]).exec(word)?.[1]).toBe(word);
    }));

  test("a tool's arguments are taken or refused, and what is taken holds no more to forgive", () => {
    const loose = fc.constant({
      ...{ 'pchat-token': 'ct_00000000', cursorTitle: 7, status: 'In Progress', renewal_only: 'yes' },
      ...{ options: '["a", {"label": "b"}]', wake_in_minutes: '5', choice: 'KEEP', multiple: 0 },
      checkpoint: { goal: 'g', files: ['a', { label: 'b' }], decisions: 'one' },
      propose_goal: { text: 't', verify: 'npm test' },
    });
    return fuzz(reshaped(loose), (given) => {
      pollArguments.safeParse(given);
      const { data } = toolArguments.safeParse(given);
      if (data) expect(data).toMatchObject(toolArguments.safeParse(data).data ?? {});
    });
  });

  test("checking a floor's pattern does not run it", () => {
    const floors = [{ name: 'tests', pattern: '(?:a?|b?){60}(?=c)(x)' }];
    expect(finishes(() => goalInput.safeParse({ text: 'a', verify: 'true', floors })).success).toBe(true);
  });
});

describe('long, repetitive input does not hang', SEARCH, () => {
  test.each([
    ['a duration', parseDuration, { samples: DURATIONS, bytes: 2 * ARGUMENT_BYTES, known: [['', '1']] }],
    ['a pull request', readPullRequest, { samples: PULL_REQUESTS, bytes: ARGUMENT_BYTES }],
    ['a workspace', normalizeWorkspace, { samples: WORKSPACES }],
    ['an event', defuseMarkers, { samples: EVENTS, known: [['[a', '\u0301\u0316', ']']] }],
    ['quoted text', quoted, { samples: EVENTS }],
    ["a run's last words", readStatus, { samples: STATUSES }],
    ["a verifier's output", usefulEnd, { samples: OUTPUTS, bytes: MIB / 4 }],
    ['a list of options', (options) => toolArguments.safeParse({ options }), { samples: ['["a", {}]'] }],
  ])('%s', (_, read, options) => neverHangs(read, options));
});
