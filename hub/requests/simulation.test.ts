// The real requests, sessions and store, with clients that ask, a person who answers, and a hub that dies.
import { expect, test } from 'vitest';
import { seeded } from '../../core/random.testing.ts';
import { needsOf } from '../../core/session/needs.ts';
import { MINUTE } from '../sessions/loop.testing.ts';
import { CHATS, RequestLoop } from './requests.testing.ts';

const { SIM_SEED, SIM_RUNS = 40 } = process.env;
const seeds = SIM_SEED ? [Number(SIM_SEED)] : Array.from({ length: Number(SIM_RUNS) }, (_, seed) => seed);

async function simulate(seed, happened) {
  const random = seeded(seed);
  const hub = await RequestLoop.start();
  /** `sent` are the person's answers that named it, and `acknowledged` those to which the hub said yes. */
  const askers = [];
  /** What the person has been shown, however long ago. */
  const cards = [];
  const waiting = () => askers.filter((each) => !each.isOver);
  hub.loop.disk.manual = true;

  function connect(asker) {
    const life = hub.requests;
    const over = (decision) => life === hub.requests && Object.assign(asker, { isOver: true, decision });
    life.ask(asker.asking, asker.hangUp.signal).then(over, () => over(undefined));
  }

  async function finishWrites() {
    do {
      hub.loop.disk.finishWrite();
      await hub.loop.clock.advance();
    } while (hub.loop.disk.busy);
  }

  const steps = {
    ask() {
      const [chat, key] = [random.below(CHATS.length), `key${askers.length}`];
      const subagent = random.chance(0.2);
      // Few commands, so that equal ones are open side by side.
      const asked = { detail: `make ${random.below(3)}`, tool: key, cut: random.chance(0.15) };
      if (random.chance(0.5)) asked.always = 'make *';
      const asking = hub.asking(chat, asked, { key, toolUseId: key, subagent, hidesPrompt: subagent });
      askers.push({ asking, hangUp: new AbortController(), sent: [], acknowledged: [] });
      connect(askers.at(-1));
    },
    look: () => cards.push(...hub.requests.list()),
    answer() {
      const card = random.pick(cards.slice(-6));
      if (!card) return;
      const { sent, acknowledged } = askers.find(({ asking }) => asking.key === card.tool);
      const decision = random.pick(['allow', 'always', 'deny']);
      sent.push(decision);
      hub.requests.answer({ id: card.id, decision }).then(
        () => acknowledged.push(decision),
        ({ code }) => happened.add(code),
      );
    },
    sayNoInClient() {
      const asker = random.pick(waiting());
      if (asker) Object.assign(asker, { isOver: true, hasLeft: true }).hangUp.abort();
    },
    hookEvent() {
      const { conversationId, toolUseId } = random.pick(askers)?.asking ?? { conversationId: CHATS[0] };
      const events = [
        { kind: 'after-tool', toolUseId },
        { kind: 'stop', outcome: 'completed' },
        { kind: 'prompt', text: 'allow' },
      ];
      hub.loop.sessions.hooks.handle({ client: 'claude', conversationId, ...random.pick(events) });
    },
    reply: () => void hub.loop.reply(random.pick(hub.tokens), 'Yes, allow it.').catch(() => {}),
    write: () => hub.loop.disk.finishWrite(),
    wait: () => hub.loop.clock.advance(random.pick([100, MINUTE, 40 * MINUTE])),
    async fillDisk() {
      hub.loop.platter.full = true;
      await finishWrites();
      hub.loop.platter.full = false;
    },
    async crash() {
      await hub.restart(() => random.pick([0, random(), 1]));
      hub.loop.disk.manual = true;
      if (waiting().some(({ acknowledged }) => acknowledged.length > 0))
        happened.add('answer outlived the hub');
      for (const asker of waiting()) connect(asker);
    },
    // A hook that finds the new hub only after the person has answered there.
    async answerBeforeReconnect() {
      await hub.restart();
      steps.look();
      steps.answer();
      await hub.loop.clock.advance();
      await steps.crash();
    },
  };
  const names = [...Object.keys(steps), ...Array(3).fill(['ask', 'look', 'answer', 'write', 'write']).flat()];
  for (let step = 0; step < 150; step++) {
    await steps[random.pick(names)]();
    await hub.loop.clock.advance();
  }
  await finishWrites();
  await hub.loop.clock.advance(MINUTE);
  await finishWrites();

  for (const { asking, decision, sent, acknowledged, hasLeft } of askers) {
    if (decision) expect(sent, 'only the person decides').toContain(decision.decision);
    if (decision && asking.asked.cut) expect(decision.decision, 'cut input is never allowed').toBe('deny');
    if (decision?.decision === 'always') expect(asking.asked.always, 'always needs a rule').toBeDefined();
    expect(acknowledged.length, 'the first answer wins').toBeLessThanOrEqual(1);
    if (decision && acknowledged[0]) expect(decision.decision, 'the answer that won').toBe(acknowledged[0]);
    if (decision) happened.add(decision.decision);
    if (hasLeft) happened.add('left');
  }
  const open = hub.requests.list();
  const answerable = open.filter(({ canAnswer }) => canAnswer).map(({ tool }) => tool);
  const stalled = waiting().map(({ asking }) => asking.key);
  expect(answerable.sort(), 'the person is shown exactly those who wait').toEqual(stalled.sort());
  for (const token of hub.tokens) {
    const isTold = needsOf(hub.loop.view(token)).some(({ kind }) => kind === 'request');
    expect(isTold, 'an open request is a need').toBe(open.some((each) => each.token === token));
  }
}

test('nothing is allowed without the person, and no client waits unseen, through crashes and a full disk', async () => {
  const happened = new Set();
  for (const seed of seeds) {
    await simulate(seed, happened).catch((cause) => {
      throw new Error(`${cause.message}. Replay it with SIM_SEED=${seed}`, { cause });
    });
  }
  const hardCases = ['allow', 'always', 'deny', 'left', 'answer outlived the hub'];
  const refusals = ['request_settled', 'request_cut', 'answer_in_client', 'disk_full'];
  if (!SIM_SEED) expect([...happened]).toEqual(expect.arrayContaining([...hardCases, ...refusals]));
}, 3_600_000);
