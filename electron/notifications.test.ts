import { expect, test, vi } from 'vitest';
import { alertOf } from './notifications.ts';
import { asking, off } from './state/session.testing.ts';

vi.mock('electron', () => ({}));

test("on Linux an agent's text is not markup, and there is no reply box", () => {
  const alert = alertOf(asking('Use <img src="x">\nor not?'), 'en', 'linux');
  expect(alert).toMatchObject({ body: 'Use ‹img src="x"› or not?', takesReply: false });
});

test('a long question is cut between characters', () => {
  expect(alertOf(asking('😀'.repeat(1000)), 'en', 'win32').body).toBe(`${'😀'.repeat(239)}…`);
});

test.each(['not-started', 'stopped', 'released'])('a session that is %s calls nobody', (reason) => {
  expect(alertOf(off(reason), 'en', 'darwin')).toBeUndefined();
});
