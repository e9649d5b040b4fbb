import { awaitsAnswer, isDriven } from '../../core/session/driven.ts';
import { preventSleep, type SleepBlocker } from '../../host/prevent-sleep.ts';
import type { ListChannels } from '../channels/routes.ts';
import type { Hub } from '../hub.ts';
import type { Cancel } from '../lib/clock.ts';

const RECHECK_MS = 30_000;
const PHONE_TOPICS = ['channels', 'devices'];

type Parts = Pick<Hub, 'clock' | 'env' | 'events' | 'preventSleep' | 'sessions' | 'settings' | 'signIns'>;

/** Keeps the machine awake while an agent is driven, or has asked what a phone could answer. */
export class KeepAwake {
  readonly #hub: Parts;
  readonly #listChannels: ListChannels;
  #blocker: SleepBlocker | undefined;
  readonly #subscriptions: Cancel[];
  /** Set for as long as a hold is wanted. */
  #cancelRecheck: Cancel | undefined;
  #unwatch: Cancel | undefined;
  /** Only the latest update acts. */
  #updates = 0;

  constructor(hub: Parts, listChannels: ListChannels) {
    this.#hub = hub;
    this.#listChannels = listChannels;
    const update = (): void => void this.update();
    this.#subscriptions = [
      hub.settings.changed.subscribe(update),
      hub.events.onChanged(PHONE_TOPICS, update),
    ];
    this.#watchChats(true);
  }

  async update(): Promise<void> {
    const { clock, sessions, settings } = this.#hub;
    const update = ++this.#updates;
    const views = settings.current.keepAwake
      ? sessions.registry.all().map((each) => sessions.view(each))
      : [];
    const isWanted = views.some(isDriven) || (views.some(awaitsAnswer) && (await this.#hasPhone()));
    if (update !== this.#updates) return;
    // A hold that takes a process is let go only by the timer, so that a lively chat starts none per reply.
    this.#watchChats(settings.current.keepAwake && (!isWanted || !!this.#hub.preventSleep));
    if (!isWanted) return this.#release();
    this.#cancelRecheck?.();
    this.#cancelRecheck = clock.after(RECHECK_MS, () => void this.update());
    void this.#hold();
  }

  /** Why the machine cannot be kept awake. With nothing held just now, it tries for a moment. */
  async problem(): Promise<string | undefined> {
    if (this.#blocker) return this.#blocker.problem();
    const trial = this.#preventSleep();
    return trial.problem().finally(trial.release);
  }

  stop(): void {
    this.#updates += 1;
    for (const cancel of this.#subscriptions) cancel();
    this.#watchChats(false);
    this.#release();
  }

  #watchChats(isOn: boolean): void {
    const { sessions } = this.#hub;
    if (!isOn) {
      this.#unwatch?.();
      this.#unwatch = undefined;
      return;
    }
    this.#unwatch ??= sessions.registry.changed.subscribe(({ after }) => {
      const view = sessions.view(after);
      if (this.#cancelRecheck ? !isDriven(view) : isDriven(view) || awaitsAnswer(view)) void this.update();
    });
  }

  async #hasPhone(): Promise<boolean> {
    if (this.#hub.signIns.hasAny('device')) return true;
    return (await this.#listChannels()).some(({ twoWay, paired }) => twoWay && paired);
  }

  #preventSleep(): SleepBlocker {
    return this.#hub.preventSleep?.() ?? preventSleep(this.#hub.env);
  }

  #release(): void {
    this.#cancelRecheck?.();
    this.#cancelRecheck = undefined;
    this.#blocker?.release();
    this.#blocker = undefined;
  }

  /** One that has ended is forgotten, and the next check starts another. */
  async #hold(): Promise<void> {
    this.#blocker ??= this.#preventSleep();
    const blocker = this.#blocker;
    if ((await blocker.problem()) && this.#blocker === blocker) this.#blocker = undefined;
  }
}
