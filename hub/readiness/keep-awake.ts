import { isDriven } from '../../core/session/driven.ts';
import type { Session } from '../../core/session/session.ts';
import { preventSleep, type SleepBlocker } from '../../host/prevent-sleep.ts';
import type { Hub } from '../hub.ts';
import type { Cancel } from '../lib/clock.ts';

/** A hold is looked at this often and not at each change, so that a lively chat starts no process per reply. */
const RECHECK_MS = 30_000;

type Parts = Pick<Hub, 'clock' | 'env' | 'sessions' | 'settings'>;

/** Keeps the machine awake for a hub with no tray app, by the app's own rule. */
export class KeepAwake {
  readonly #hub: Parts;
  #blocker: SleepBlocker | undefined;
  #stopWatching: Cancel | undefined;

  constructor(hub: Parts) {
    this.#hub = hub;
  }

  update(): void {
    const { clock, env, sessions, settings } = this.#hub;
    const isAtWork = (session: Session): boolean => isDriven(sessions.view(session));
    this.#stopWatching?.();
    if (settings.current.keepAwake && sessions.registry.all().some(isAtWork)) {
      this.#blocker ??= preventSleep(env);
      this.#stopWatching = clock.after(RECHECK_MS, () => this.update());
      void this.#forgetIfEnded(this.#blocker);
      return;
    }
    this.stop();
    if (settings.current.keepAwake)
      this.#stopWatching = sessions.registry.changed.subscribe(
        ({ after }) => isAtWork(after) && this.update(),
      );
  }

  /** Why the machine cannot be kept awake. With nothing held just now, it tries for a moment. */
  async problem(): Promise<string | undefined> {
    if (this.#blocker) return this.#blocker.problem();
    const trial = preventSleep(this.#hub.env);
    return trial.problem().finally(trial.release);
  }

  stop(): void {
    this.#stopWatching?.();
    this.#blocker?.release();
    this.#blocker = undefined;
  }

  /** The next check then starts another. */
  async #forgetIfEnded(blocker: SleepBlocker): Promise<void> {
    if ((await blocker.problem()) && this.#blocker === blocker) this.#blocker = undefined;
  }
}
