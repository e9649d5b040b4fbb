import { pauseWithAll, resumeWithAll } from '../../core/session/pause-all.ts';
import type { Hub } from '../hub.ts';

/** Keeps the sessions in step with the setting `allPaused`, and gives the way to pause or resume all. */
export function followPauseAll({ sessions: { registry }, settings, store, events }: Hub) {
  let followed = settings.current.allPaused;
  const apply = (): void => {
    followed = settings.current.allPaused;
    for (const { token, archived, pausedWithAll } of registry.all()) {
      if (followed ? !archived : pausedWithAll)
        registry.change(token, followed ? pauseWithAll : resumeWithAll);
    }
  };
  settings.changed.subscribe(() => settings.current.allPaused !== followed && apply());
  store.rolledBack.subscribe(() => {
    followed = settings.current.allPaused;
  });

  return (allPaused: boolean): void => {
    // Also when the setting stands: a session may have been resumed singly, or paused by a restore.
    if (allPaused === followed) apply();
    else settings.change({ allPaused });
    const publish = (): void =>
      events.publish('settings', { settings: settings.current, language: settings.language });
    store.saved().then(publish, publish);
  };
}
