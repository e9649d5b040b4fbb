// What reaches the real programs from outside the API's own schemas: MCP, hooks, webhooks and a verifier's output.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  chunksOf,
  cuts,
  finishes,
  fuzz,
  MIB,
  mutated,
  neverHangs,
  reshaped,
  SEARCH,
} from '../../core/fuzz.testing.ts';
import { WEBHOOK_PRESETS } from '../../core/triggers/trigger.ts';
import { complaintOf } from '../../hub/goals/missing-program.ts';
import { runCommand } from '../../hub/goals/verifier.ts';
import { addTrigger, deliver, hmac, SECRET, service } from '../triggers/support.ts';
import { SealedHome } from './sealed-home.ts';

async function sealedSession() {
  const home = new SealedHome();
  onTestFinished(() => home.dispose());
  await home.startHub();
  const { token } = (await home.post('/api/session/create', { title: 'A plan' })).session;
  return { home, token };
}

async function writeInChunks(stream, content, places) {
  for (const chunk of chunksOf(Buffer.from(content), places))
    await new Promise((written) => stream.write(chunk, written));
}

test('the MCP server answers the next request, whatever line came before it', SEARCH, async () => {
  const { home, token } = await sealedSession();
  const agent = await home.connect({ env: { PCHAT_HOLD_MS: '1' } });
  const args = { 'pchat-token': token, cursorTitle: '标题', options: ['a'], status: 'done', choice: 'keep' };
  const { tools } = await agent.request('tools/list');
  const calls = fc
    .constantFrom(...tools.map(({ name }) => name))
    .map((name) => ({ name, arguments: args, _meta: { progressToken: 1, threadId: 'chat-1' } }));
  const call = {
    jsonrpc: '2.0',
    id: 'a',
    method: 'tools/call',
    params: { name: 'verify_binding', arguments: args },
  };
  const cancel = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 'a' } };
  const lines = fc.oneof(
    mutated(JSON.stringify(call), JSON.stringify(cancel)),
    reshaped(fc.constantFrom(call, cancel)).map((message) => JSON.stringify(message)),
  );
  const holds = async ([line, places, params]) => {
    await writeInChunks(agent.child.stdin, `${line}\r\n`, places);
    // A request that is itself malformed may go unanswered, so only its arguments vary.
    const result = await agent.request('tools/call', params).catch(({ code }) => ({ code }));
    expect(result.died).toBeUndefined();
    expect(result.content?.[0].text ?? '[A]').toMatch(/^\[(?!INTERNAL|ERROR)[A-Z_]+\]/);
  };
  const varied = fc
    .tuple(calls, reshaped(fc.constant(args)))
    .map(([each, given]) => ({ ...each, arguments: given }));
  await fuzz(fc.tuple(lines, cuts, varied), holds, { runs: 100, endOnFailure: true });
});

test('a hook prints one object and exits 0, whatever it is fed', SEARCH, async () => {
  const { home } = await sealedSession();
  const payload = JSON.stringify({ session_id: 'chat-1', hook_event_name: 'Stop', prompt: '好}', a: {} });
  const holds = async ([client, input, places]) => {
    const hook = home.spawn(['hook', client]);
    const ended = Promise.all([text(hook.stdout), once(hook, 'exit')]);
    await writeInChunks(hook.stdin, input, places);
    hook.stdin.end();
    expect(await ended).toEqual(['{}\n', [0, null]]);
  };
  await fuzz(fc.tuple(fc.constantFrom('claude', 'cursor', 'vscode'), mutated(payload), cuts), holds, {
    runs: 5,
  });
});

describe('a signed webhook of any shape is taken once, and a repeat is known', SEARCH, () => {
  const pull = {
    number: 7,
    user: { login: 'me' },
    head: { sha: 'a1', repo: { id: 1 } },
    base: { repo: { id: 1 } },
  };
  const about = { repository: { full_name: 'acme/shop' }, action: 'created' };
  const remark = {
    id: 1,
    body: 'Fix',
    user: { login: 'you' },
    state: 'APPROVED',
    author_association: 'OWNER',
  };
  const check = {
    name: 'CI',
    head_sha: 'a1',
    conclusion: 'failure',
    output: { title: 'a' },
    pull_requests: [pull],
  };
  const GITHUB = [
    { ...about, pull_request: pull, review: remark },
    { ...about, issue: { number: 7, pull_request: {} }, comment: remark },
    { ...about, check_run: check },
    { ...about, action: 'synchronize', pull_request: pull },
  ];
  const OTHER = {
    ...{ id: 1, type: 'Issue', action: 'created', object_kind: 'note', author: 'me', actor: { name: 'me' } },
    ...{ event: { id: 'e', data: { title: 'Down' } }, data: { title: '[ENDED]', issue: { title: '字' } } },
  };
  const nested = `{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
  const signedForAll = (body) => ({
    ...{ 'x-hub-signature-256': `sha256=${hmac(body)}`, 'x-hub-signature': `sha256=${hmac(body)}` },
    ...{ 'linear-signature': hmac(body), 'sentry-hook-signature': hmac(body), 'x-gitlab-token': SECRET },
    'x-pagerduty-signature': `v1=${hmac(body)}`,
  });

  async function fuzzDeliveries(home, token, sources, samples) {
    const match = { keywords: ['a', 'e'], pattern: '(a+)+\\d|e', ignoreAuthors: ['bot'] };
    const ids = [];
    for (const source of sources)
      ids.push(await addTrigger(home, { token }, { ...source, secret: SECRET }, { match }));
    const printed = samples.map((sample) => JSON.stringify(sample));
    const bodies = fc.oneof(
      mutated(...printed),
      reshaped(fc.constantFrom(...samples)).map((json) => JSON.stringify(json)),
    );
    const holds = async ([index, body]) => {
      const send = () => deliver(home, ids[index], body, signedForAll(body));
      const [first, second] = [await send(), await send()];
      if (first.status !== 200) return expect([400, 429]).toContain(first.status);
      expect(second.body.outcome).toBeOneOf(
        first.body.outcome === 'queued' ? ['duplicate'] : ['duplicate', first.body.outcome],
      );
      if (first.body.outcome === 'queued') await home.post('/api/wait/poll', { token, timeoutMs: 0 });
    };
    const examples = ids.map((_, index) => [[index, nested]]);
    await fuzz(fc.tuple(fc.nat(ids.length - 1), bodies), holds, { runs: 100, examples, endOnFailure: true });
    await home.restartHub();
    expect((await home.get('/api/triggers')).triggers).toHaveLength(ids.length);
    expect([(await home.get('/api/state')).notices, home.strayed]).toEqual([[], '']);
  }

  test('with each preset', async () => {
    const { home, token } = await sealedSession();
    const sources = [undefined, ...WEBHOOK_PRESETS].map((preset) => ({ type: 'webhook', preset }));
    await fuzzDeliveries(home, token, sources, [OTHER]);
  });

  test('from GitHub', async () => {
    const { home, token } = await sealedSession();
    const { url: apiUrl } = await service(() => ({ body: {} }));
    await fuzzDeliveries(
      home,
      token,
      [{ type: 'github', repo: 'acme/shop', via: 'webhook', apiUrl }],
      GITHUB,
    );
  });
});

test("a verifier's output becomes plain text, whatever it prints", SEARCH, async () => {
  const home = new SealedHome();
  onTestFinished(() => home.dispose());
  const samples = [
    '\x1b[31mnot ok\x1b[0m 字\r\n\x1b]8;;a\x07link\x1b]8;;\x1b\\\n# pass 12\nsh: 1: a: not found\n',
  ];
  const place = { workspace: home.root, env: home.env, signal: new AbortController().signal };
  const read = async (printed) => {
    writeFileSync(join(home.root, 'printed'), printed);
    const { run, tail } = await runCommand('cat printed', 30_000, place);
    expect(finishes(() => complaintOf({ ...run, exitCode: 127 }) ?? '').length).toBeLessThanOrEqual(300);
    expect([run.outcome, tail.isWellFormed(), /[^\P{Cc}\n\t]/u.test(tail)]).toEqual(['passed', true, false]);
  };
  await fuzz(fc.oneof(mutated(...samples), fc.uint8Array()), read, { runs: 10 });
  await neverHangs(read, {
    samples,
    bytes: MIB / 4,
    runs: 3,
    known: [
      ['\x1b[', ';'],
      ['\x1b]', 'a;'],
    ],
  });
});
