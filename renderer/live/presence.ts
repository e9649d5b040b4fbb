import { notePresence } from '../../core/api/channels.ts';
import { call, isDevice } from './api.ts';

const AT_MOST_EVERY_MS = 5000;

/** Tells the hub that the person is at the panel, so that it spares their phone. An open tab alone says nothing. */
export function reportPresence(): void {
  if (isDevice) return;
  let toldAt = Number.NEGATIVE_INFINITY;
  const onInput = ({ isTrusted, timeStamp }: Event): void => {
    if (!isTrusted || timeStamp - toldAt < AT_MOST_EVERY_MS) return;
    toldAt = timeStamp;
    call(notePresence, {}).catch(() => {});
  };
  for (const name of ['keydown', 'pointerdown', 'wheel'])
    addEventListener(name, onInput, { capture: true, passive: true });
}
