import { DEFAULT_SETTINGS } from '../../core/settings.ts';

let made = 0;

/** The view of a waiting session, as far as the app reads it. */
export function view(fields = {}) {
  made += 1;
  return {
    ...DEFAULT_SETTINGS,
    token: `ct_${made.toString(16).padStart(8, '0')}`,
    title: `Chat ${made}`,
    createdAt: made,
    stateSince: 100,
    badge: 'auto',
    dialogueState: 'WAITING',
    cursorOccupied: true,
    offReason: null,
    attention: null,
    conflict: null,
    paused: false,
    ...fields,
  };
}

export const asking = (reason = 'Which?') =>
  view({ badge: 'question', attention: { kind: 'question', reason, since: 1 } });
export const off = (offReason) =>
  view({ badge: 'off', dialogueState: 'OFF', cursorOccupied: false, offReason });
