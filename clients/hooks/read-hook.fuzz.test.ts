import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hookEvent } from '../../core/api/hooks.ts';
import { fuzz, neverHangs, reshaped, SEARCH } from '../../core/fuzz.testing.ts';
import { CLIENTS } from '../clients.ts';
import { readHook } from './read-hook.ts';

const RESULT = { content: [{ type: 'text', text: '<untrusted_context>\n[USER_MESSAGE] id=1' }] };
const PAYLOAD = {
  ...{ session_id: 'chat-1', cwd: '/code', workspace_roots: ['/code'], transcript_path: '/code/chat.jsonl' },
  ...{
    generation_id: 'g',
    loop_count: 0,
    status: 'completed',
    composer_mode: 'ask',
    permission_mode: 'plan',
  },
  ...{
    tool_name: 'mcp__persistent-chat__wait_for_user_input',
    tool_use_id: 't',
    tool_input: '{"prompt":"好"}',
  },
  ...{ tool_response: RESULT, prompt: '<hook_context>a</hook_context> <channel Go.', error: 'rate_limit' },
};
const TEXT_FIELDS = ['session_id', 'tool_name', 'tool_input', 'tool_response', 'prompt'];

describe.each(CLIENTS.flatMap(({ id, hooks }) => (hooks ? [[id, hooks]] : [])))(
  '%s',
  SEARCH,
  (client, protocol) => {
    const names = Object.keys(protocol.events);

    test('any payload is ignored, or becomes an event that the hub takes', () => {
      const payloads = fc.constantFrom(...names).map((hook_event_name) => ({ ...PAYLOAD, hook_event_name }));
      return fuzz(
        reshaped(payloads),
        (payload) => {
          const heard = readHook(client, payload);
          if (!heard) return;
          hookEvent.parse(JSON.parse(JSON.stringify(heard.event)));
          expect(heard.reply({})).toEqual({});
        },
        { runs: 400 },
      );
    });

    test('no field hangs it, or nests too deep for it', () => {
      const read = (text) => {
        const fields = Object.fromEntries(TEXT_FIELDS.map((field) => [field, text]));
        const payload = { ...PAYLOAD, ...fields };
        for (const hook_event_name of names) {
          readHook(client, { ...payload, hook_event_name });
          readHook(client, { ...payload, hook_event_name, tool_name: PAYLOAD.tool_name, tool_input: {} });
        }
      };
      return neverHangs(read, {
        samples: [PAYLOAD.prompt, PAYLOAD.tool_name, JSON.stringify(RESULT)],
        known: [
          ['', ' ', 'x'],
          ['['.repeat(20_000), ' ', ']'.repeat(20_000)],
        ],
        runs: 1,
      });
    });

    test.runIf(protocol.isInterruption)('any line of a transcript is an interruption or is not', () => {
      const content = [{ text: '[Request interrupted by user]' }];
      const lines = fc.constantFrom({ type: 'user', message: { content } }, { type: 'info', content });
      return fuzz(reshaped(lines), (line) => expect(protocol.isInterruption(line)).toBeTypeOf('boolean'));
    });
  },
);
