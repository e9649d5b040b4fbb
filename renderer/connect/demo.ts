import { create } from 'zustand';
import { hubInfo, stopHub } from '../../core/api/hub.ts';
import { call } from '../live/api.ts';
import { useHub } from '../live/store.ts';

/** Whether this panel shows a demo's scratch hub. */
export const useIsDemo = create(() => false);

useHub.subscribe(async ({ epoch }, before) => {
  if (epoch === before.epoch) return;
  const info = await call(hubInfo, {}).catch(() => undefined);
  if (info) useIsDemo.setState(info.host === 'demo');
});

/** Goes back to the panel that started it. A tab that the tray app or `pchat demo` opened has nowhere to go. */
export async function leaveDemo(): Promise<void> {
  await call(stopHub, {}).catch(() => {});
  localStorage.clear();
  sessionStorage.clear();
  history.back();
}
