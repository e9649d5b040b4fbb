import { expect, test, vi } from 'vitest';
import { needsOf } from '../core/session/needs.ts';
import { alertOf } from './notifications.ts';
import { asking, off } from './state/session.testing.ts';

vi.mock('electron', () => ({}));

const firstAlert = (session, ...rest) => needsOf(session).map((need) => alertOf(session, need, ...rest))[0];

test("on Linux an agent's text is not markup, and there is no reply box", () => {
  const alert = firstAlert(asking('Use <img src="x">\nor not?'), 'en', 'linux');
  expect(alert).toMatchObject({ body: 'Use ‹img src="x"› or not?', takesReply: false });
});

test('a long question is cut between characters', () => {
  expect(firstAlert(asking('😀'.repeat(1000)), 'en', 'win32').body).toBe(`${'😀'.repeat(239)}…`);
});

test.each(['not-started', 'stopped', 'released'])('a session that is %s calls nobody', (reason) => {
  expect(firstAlert(off(reason), 'en', 'darwin')).toBeUndefined();
});
