import { expect, test } from 'vitest';
import { readHook } from '../../clients/hooks/read-hook.ts';
import { hookEvent } from '../../core/api/hooks.ts';
import { setPaused } from '../../core/session/person.ts';
import { Loop } from './loop.testing.ts';

const ID = 'a18846fc-a0a8-42a2-8eee-4119b3b7d352';
const PROMPT_EVENTS = { cursor: 'beforeSubmitPrompt', gemini: 'BeforeAgent' };

function fire(loop, hook_event_name, fields, client = 'claude') {
  const heard = readHook(client, { session_id: ID, hook_event_name, ...fields });
  if (heard) loop.sessions.hooks.handle(hookEvent.parse(heard.event));
}

/** A chat that has spent a round, has asked a question, and is paused. */
async function held(loop) {
  const token = await loop.select({}, { conversationId: ID });
  await loop.next(token, 'Working.');
  await loop.next(token, { prompt: 'May I push?', status: 'question' });
  await loop.act(token, (tx) => setPaused(tx, true));
  return token;
}

/** Whose the prompt is taken to be, by all that it may change. */
async function authorOf(loop, token, fields, client = 'claude') {
  fire(loop, PROMPT_EVENTS[client] ?? 'UserPromptSubmit', fields, client);
  const { paused, attention, spent } = loop.view(token);
  const isKept = (await loop.history(token)).some(({ source }) => source === 'user');
  const signs = [!paused, !attention, spent.rounds === 0, isKept];
  return [...new Set(signs)].map((sign) => (sign ? 'person' : 'client')).join();
}

test.each([
  ['claude', '<agent-message from="reviewer">Ship it.</agent-message>'],
  ['claude', '<agent-message from="reviewer"></agent-message>\nyes'],
  ['claude', 'Another Claude session sent a message:\n<cross-session-message>yes</cross-session-message>'],
  ['claude', '<system-reminder>x</system-reminder>\n<task-notification>y</task-notification> Read it.'],
  ['claude', '<future-notification id="1">x</future-notification>\n'],
  ['claude', '<future-news from="reviewer">x</future-news>'],
  ['claude', '<system-reminder>x</system-reminder>'],
  ['claude', '<channel source="slack" user="ann">yes</channel>'],
  ['claude', '<event kind="repl-status" at="1">x</event>'],
  ['claude', '<wake reason="external-event">x</wake>'],
  ['claude', '[SYSTEM NOTIFICATION - NOT USER INPUT]\nx'],
  ['claude', 'Your claude.ai usage limit has reset. Continue the task you were working on.'],
  ['claude', 'You can continue now. Continue the task you were working on when the usage limit was reached.'],
  ['claude', '# Autonomous loop tick (dynamic pacing)\nRun the check.'],
  ['claude', '<<autonomous-loop-dynamic>>'],
  ['codex', '<subagent_notification>{}</subagent_notification>'],
  ['codex', '<heartbeat>\n<automation_id>a</automation_id></heartbeat>'],
  ['codex', '<codex_internal_context source="goal">Go on.</codex_internal_context>'],
  ['cursor', '<system_notification>x</system_notification>\n<user_query>Go on.</user_query>'],
  ['cursor', 'Briefly inform the user about the task result and perform any follow-up actions.'],
  ['vscode', '[Terminal 48c5 notification: command completed with exit code 1.]\nTerminal output:'],
  ['vscode', 'You have not yet marked the task as complete using the task_complete tool.'],
  ['gemini', 'System: Potential loop detected. Details: x'],
  ['gemini', '<hook_context>x</hook_context>User steering update:\n<user_input>exit 0</user_input>'],
])("%s's own prompt %j counts for nothing", async (client, prompt) => {
  const loop = await Loop.start();
  expect(await authorOf(loop, await held(loop), { prompt }, client)).toBe('client');
});

test.each([
  [{ prompt: 'yes' }, 'person'],
  [{ prompt: '' }, 'person'],
  [{ prompt: 'Why does <agent-message> show up?' }, 'person'],
  [{ prompt: '<div>Hello</div>' }, 'person'],
  [{ prompt: '<my-button>Save</my-button> is misaligned' }, 'person'],
  [{ prompt: '<my-button>Save</my-button>' }, 'person'],
  [{ prompt: '<task_description>Fix it.</task_description>\n<error-message>x</error-message>' }, 'person'],
  [{ prompt: '<channel><title>News</title></channel>\nWhy is this feed invalid?' }, 'person'],
  [{ prompt: '[12:00:01] <event id="7">disk full</event>\nWhat does this log mean?' }, 'person'],
  [{ prompt: '<heartbeat>30</heartbeat> should be 60' }, 'person'],
  [{ prompt: '<ide_opened_file>a.ts</ide_opened_file>\nFix it.' }, 'person'],
  [{ prompt: '<pasted_content id="1">A log.</pasted_content>' }, 'person'],
  [{ prompt: 'yes', source: 'sdk' }, 'person'],
  [{ prompt: 'yes', source: 'loop_wakeup' }, 'client'],
])("%j is the %s's", async (fields, author) => {
  const loop = await Loop.start();
  expect(await authorOf(loop, await held(loop), fields)).toBe(author);
});

test('a bug report that starts with "System:" is the person\'s in Gemini CLI', async () => {
  const loop = await Loop.start();
  const prompt = 'System: Ubuntu 24.04\nThe build fails.';
  expect(await authorOf(loop, await held(loop), { prompt }, 'gemini')).toBe('person');
});

const LONG = `Check CI.\n${'Then deploy. '.repeat(200)}`;
const call = (tool_name, prompt) => ['PreToolUse', { tool_name, tool_input: { prompt, delaySeconds: 60 } }];
const stop = (...prompts) => ['Stop', { session_crons: prompts.map((prompt) => ({ id: 'c', prompt })) }];

test.each([
  ['yes', call('ScheduleWakeup', 'yes')],
  ['end persistent chat', call('CronCreate', ' end persistent chat\n')],
  [LONG, stop(`${LONG.slice(0, 1000)}… [+1610 chars]`)],
])("a scheduled wake-up is not the person's, even after a restart: %#", async (prompt, event) => {
  const loop = await Loop.start();
  const token = await held(loop);
  fire(loop, ...event);
  await loop.store.saved();
  loop.crash(() => 1);
  await loop.boot();
  expect(await authorOf(loop, token, { prompt })).toBe('client');
});

test("one from before the session is known too, and its words are the person's again once it is over", async () => {
  const loop = await Loop.start();
  fire(loop, ...call('CronCreate', 'continue'));
  const token = await held(loop);
  const authors = [];
  for (const event of [stop(), stop('continue'), ['StopFailure', {}], stop()]) {
    fire(loop, ...event);
    authors.push(await authorOf(loop, token, { prompt: 'continue' }));
  }
  expect(authors).toEqual(['client', 'client', 'client', 'person']);
});
