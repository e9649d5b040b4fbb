import { mkdir } from 'node:fs/promises';
import { findBinary } from '../../../clients/runners/launch.ts';
import { asker, listModels } from '../../../clients/runners/run.ts';
import type { Launch, Model, RunOptions } from '../../../clients/runners/runner.ts';
import { RUNNERS, runnerEnvironment } from '../../../clients/runners/runners.ts';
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
  #outputFormat: BrainSettings['outputFormat'];

  static async open(home: string, settings: BrainSettings, env: NodeJS.ProcessEnv): Promise<Agent> {
    const cwd = settings.workspace || brainPaths(home).workspace;
    if (!settings.workspace) await mkdir(cwd, { recursive: true, mode: 0o700 });
    const variables = runnerEnvironment(settings.agent, env, settings.passEnv);
    return new Agent(settings, { cwd, env: variables, binary: settings.agentPath || undefined });
  }

  private constructor({ agent, outputFormat }: BrainSettings, launch: Launch) {
    this.id = agent;
    this.launch = launch;
    this.#outputFormat = agent === 'cursor-agent' ? outputFormat : 'stream-json';
  }

  binary(): Promise<string> {
    return findBinary(RUNNERS[this.id], this.launch);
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

  /** An old `cursor-agent` cannot stream, and its help then does not name the format. */
  async outputFormat(signal?: AbortSignal): Promise<RunOptions['outputFormat']> {
    if (this.#outputFormat !== 'auto') return this.#outputFormat;
    const ask = asker(RUNNERS[this.id], await this.binary(), { ...this.launch, signal });
    const help = await ask(['--help']).catch(() => '');
    const format = help.includes('--output-format') && !help.includes('stream-json') ? 'json' : 'stream-json';
    if (help) this.#outputFormat = format;
    return format;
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
