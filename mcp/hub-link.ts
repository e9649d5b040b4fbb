import { randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { attachServer } from '../core/api/agent.ts';
import { messageOf } from '../core/errors.ts';
import { homeFolder, homePaths } from '../host/home.ts';
import { HubClient } from '../host/hub-client.ts';
import { spawnHub } from '../host/start-hub.ts';

const FIRST_RETRY_MS = 30;
const BUSY_RETRY_MS = 500;
const IDLE_RETRY_MS = 4000;
/** A hub that goes away may be handing over to another, which should get the lock first. */
const HANDOVER_MS = 1500;
const RESPAWN_MS = 5000;
const MAX_RESPAWN_MS = 60_000;

/** Keeps this server attached to the hub: finds it, starts it, and finds it again after a restart. */
export class HubLink {
  readonly serverId = randomUUID();
  readonly hub: HubClient;
  readonly env: NodeJS.ProcessEnv;
  /** Why the last attempt to attach failed. */
  problem = 'The hub is not running.';
  onAttach = (): void => {};
  #downSince: number | undefined = Date.now();
  #started = false;
  #attempts = 0;
  #retry: NodeJS.Timeout | undefined;
  #nextSpawnAt = 0;
  /** A new server, or a new conversation, may start a hub that the person has quit. */
  #overrulesQuit = true;
  readonly #quitMarker: string;
  readonly #waiting = new Set<() => void>();

  constructor(env: NodeJS.ProcessEnv) {
    this.env = env;
    this.hub = new HubClient(env);
    this.#quitMarker = homePaths(homeFolder(env)).quitMarker;
  }

  get isUp(): boolean {
    return this.#downSince === undefined;
  }

  get downForMs(): number {
    return this.#downSince === undefined ? 0 : Date.now() - this.#downSince;
  }

  get startsHub(): boolean {
    return this.env.PCHAT_AUTOSTART?.trim() !== '0' && !this.env.PCHAT_URL;
  }

  get wasQuit(): boolean {
    if (this.isUp || this.env.PCHAT_URL) return false;
    return !(this.#overrulesQuit && this.startsHub) && existsSync(this.#quitMarker);
  }

  start(): void {
    if (this.#started) return;
    this.#started = true;
    this.#attach();
  }

  overruleQuit(): void {
    if (this.isUp) return;
    this.#overrulesQuit = true;
    if (existsSync(this.#quitMarker)) this.#nextSpawnAt = 0;
  }

  /** True as soon as the hub is there. False after `timeoutMs`, on `signal`, or when the person has quit. */
  whenUp(timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    if (this.isUp) return Promise.resolve(true);
    return new Promise((resolve) => {
      const finish = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', finish);
        this.#waiting.delete(finish);
        resolve(this.isUp);
      };
      const timer = setTimeout(finish, timeoutMs);
      signal?.addEventListener('abort', finish);
      this.#waiting.add(finish);
      if (this.#retry && this.#waiting.size === 1) this.#attach();
      this.start();
    });
  }

  #attach(): void {
    clearTimeout(this.#retry);
    this.#retry = undefined;
    this.hub.open(attachServer, { serverId: this.serverId }).then(
      (link) => {
        this.#downSince = undefined;
        this.#attempts = 0;
        this.#overrulesQuit = false;
        link.on('error', () => {}).on('close', () => this.#onLost());
        link.resume();
        this.onAttach();
        this.#wakeWaiting();
      },
      (error: unknown) => this.#onFailure(error),
    );
  }

  #onLost(): void {
    this.#downSince = Date.now();
    this.#nextSpawnAt = Date.now() + HANDOVER_MS;
    this.#retry = setTimeout(() => this.#attach(), FIRST_RETRY_MS);
  }

  #onFailure(error: unknown): void {
    this.problem = messageOf(error);
    if (this.wasQuit) this.#wakeWaiting();
    else if (this.startsHub && Date.now() >= this.#nextSpawnAt) this.#spawn();
    const longestMs = this.#waiting.size > 0 ? BUSY_RETRY_MS : IDLE_RETRY_MS;
    const retryMs = Math.min(FIRST_RETRY_MS * 1.2 ** this.#attempts++, longestMs);
    this.#retry = setTimeout(() => this.#attach(), retryMs);
  }

  #spawn(): void {
    rmSync(this.#quitMarker, { force: true });
    this.#overrulesQuit = false;
    this.#attempts = 0;
    this.#nextSpawnAt = Date.now() + Math.min(MAX_RESPAWN_MS, Math.max(RESPAWN_MS, this.downForMs));
    spawnHub(this.env);
  }

  #wakeWaiting(): void {
    for (const finish of [...this.#waiting]) finish();
  }
}
