import pLimit from 'p-limit';
import { userPath } from '../../../host/user-path.ts';
import type { Hub } from '../../../hub/hub.ts';
import type { BrainChange, BrainStatus } from '../core/api.ts';
import { changeAlone, readStatus, superviseBrain } from './control.ts';
import { readSettings } from './settings.ts';
import type { Supervisor } from './supervisor.ts';

/** The brain as the hub runs it: on while the settings say so. */
export class HostedBrain {
  readonly #hub: Hub;
  readonly #inTurn = pLimit(1);
  #supervisor: Supervisor | undefined;

  constructor(hub: Hub) {
    this.#hub = hub;
  }

  async status(): Promise<BrainStatus> {
    const status = await readStatus(this.#hub.home);
    return { ...status, process: this.#supervisor?.state ?? status.process };
  }

  change(change: BrainChange): Promise<BrainStatus> {
    return this.#inTurn(async () => {
      await changeAlone(this.#hub.home, change);
      await this.#obeySettings();
      return this.status();
    });
  }

  resume(): Promise<void> {
    return this.#inTurn(() => this.#obeySettings());
  }

  close(): Promise<void> {
    return this.#inTurn(() => this.#stop());
  }

  async #obeySettings(): Promise<void> {
    const { home, env, events, settings } = this.#hub;
    const announce = (): void => events.publish('changed', { topic: 'brain' });
    if (!(await readSettings(home)).enabled) await this.#stop();
    else if (this.#supervisor) await this.#supervisor.restart();
    else {
      const variables = { ...env, PATH: await userPath(), PCHAT_LANG: settings.language };
      this.#supervisor = await superviseBrain(home, 'hub', variables);
      this.#supervisor?.changed.subscribe(announce);
    }
    await this.#supervisor?.settled();
    announce();
  }

  async #stop(): Promise<void> {
    await this.#supervisor?.stop();
    this.#supervisor = undefined;
  }
}
