import { mkdir } from 'node:fs/promises';
import { findAgent, listModels, runnerEnvironment } from '../../../clients/runners/run.ts';
import type { Launch, Model } from '../../../clients/runners/runner.ts';
import { messageOf } from '../../../core/errors.ts';
import type { BrainSettings } from '../core/api.ts';
import { brainPaths } from './paths.ts';

/** Stands for whatever the CLI uses when it is given no model, so every agent has it. */
export const AUTO_MODEL = 'auto';

/** The agent CLI as the settings describe it, and what it says that it can do. */
export class Agent {
  readonly id: BrainSettings['agent'];
  readonly launch: Launch;
  /** Empty until they have been listed. */
  known: Model[] = [];
  modelsError: string | undefined;
  #listing: Promise<void> | undefined;

  static async open(home: string, settings: BrainSettings, env: NodeJS.ProcessEnv): Promise<Agent> {
    const cwd = settings.workspace || brainPaths(home).workspace;
    if (!settings.workspace) await mkdir(cwd, { recursive: true, mode: 0o700 });
    const variables = runnerEnvironment(settings.agent, env, settings.passEnv);
    return new Agent(settings.agent, { cwd, env: variables, binary: settings.agentPath || undefined });
  }

  private constructor(agent: BrainSettings['agent'], launch: Launch) {
    this.id = agent;
    this.launch = launch;
  }

  async binary(): Promise<string> {
    return (await findAgent(this.id, this.launch)).binary;
  }

  /** A listing that failed or was empty is tried again next time, since the person may have signed in. */
  async models(): Promise<Model[]> {
    if (this.known.length === 0) {
      this.#listing ??= this.#list().finally(() => {
        this.#listing = undefined;
      });
      await this.#listing;
    }
    const hasAuto = this.known.some(({ id }) => id === AUTO_MODEL);
    return hasAuto ? this.known : [{ id: AUTO_MODEL, label: 'Auto' }, ...this.known];
  }

  async #list(): Promise<void> {
    try {
      this.known = await listModels(this.id, this.launch);
      this.modelsError = undefined;
    } catch (error) {
      this.modelsError = messageOf(error);
    }
  }
}
