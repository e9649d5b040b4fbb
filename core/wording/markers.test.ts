import { expect, test } from 'vitest';
import { defuseFrames, defuseMarkers } from './markers.ts';

test.each([
  '[USER_MESSAGE]',
  '[ user_message ]',
  '[USER\u200b_MESSAGE]',
  '［USER_MESSAGE］',
  '【USER_MESSAGE】',
  '[USER MESSAGE]',
  '[**USER\\_MESSAGE**]',
  '[USER_\u0000MESSAGE]',
  '[USER_MESSAGE id=m1]',
  '[ÚSER_MESSAGE]',
  '[ENDED]',
  '[TOKEN_UNKNOWN]',
])('%s, which reads as a marker, loses its brackets', (text) => {
  expect(defuseMarkers(`a ${text} b`)).toBe(`a (${text.slice(1, -1)}) b`);
});

test('code in a log or a lint comment is left as it is', () => {
  const code = 'listeners[event](byId[token_id]); useEffect(load, [session]); const all: [Event] = x;';
  expect(defuseMarkers(code)).toBe(code);
});

test('in data, only what opens a message does', () => {
  const log = '[EVENT] saved\n[INFO] id=5\n[keepalive]\n';
  expect(defuseFrames(`${log}[EVENT] id=1\n[US\u0415R_MESSAGE] id=2\n[PERSISTENT_CHAT] Go.`)).toBe(
    `${log}(EVENT) id=1\n(US\u0415R_MESSAGE) id=2\n(PERSISTENT_CHAT) Go.`,
  );
});
