import type { HubHost } from '../core/api/hub.ts';
import type { SleepBlocker } from '../host/prevent-sleep.ts';
import type { DataCatalog, DataDeclaration } from './data.ts';
import type { EventBus } from './events.ts';
import type { Api } from './http/api.ts';
import type { SignIns } from './http/sign-ins.ts';
import type { Clock } from './lib/clock.ts';
import type { Log } from './log.ts';
import type { Notices } from './notices.ts';
import type { LoopHooks } from './sessions/loop-hooks.ts';
import type { Sessions } from './sessions/sessions.ts';
import type { SettingsStore } from './settings.ts';
import type { Store } from './store/store.ts';

/** `quit` is the person's: waits are released, and no running server starts the hub again. */
export type StopReason = 'quit' | 'handover';

/** What a running hub offers to its capabilities, and to the program that hosts it. */
export interface Hub {
  home: string;
  env: NodeJS.ProcessEnv;
  host: HubHost;
  /** The proxy that the system has for a URL, where the host can ask it. */
  systemProxy?(url: string): Promise<string | undefined>;
  /** The host's own way to keep the machine awake, which starts no process. */
  preventSleep?(): SleepBlocker;
  key: string;
  /** Empty until the hub listens, which is after every capability has been set up. */
  url: string;
  api: Api;
  /** What each capability stores. */
  catalog: DataCatalog;
  clock: Clock;
  events: EventBus;
  log: Log;
  loopHooks: Required<LoopHooks>;
  notices: Notices;
  sessions: Sessions;
  settings: SettingsStore;
  signIns: SignIns;
  store: Store;
  /** Registers what to undo when the hub stops. The last one registered runs first. */
  onStop(undo: (reason: StopReason) => unknown): void;
  stop(reason: StopReason): Promise<void>;
  stopped: Promise<StopReason>;
}

export interface Started<Service> {
  /** What the capabilities that need this one are given. */
  service?: Service;
  hooks?: LoopHooks;
  /** Goes on with what the last hub left, once every capability has started. */
  resume?(): unknown;
}

/** One thing that the hub can do. It should cost nothing until it is used. */
export interface Capability<Service = unknown, Needs = unknown> {
  /** The capabilities whose service it uses, which stand before it in `capabilities.ts`. */
  needs?: { [Name in keyof Needs]: Capability<Needs[Name]> };
  /** What it stores. */
  data?: DataDeclaration;
  /** Adds its routes, and whatever stands behind them. */
  start(hub: Hub, needs: Needs): Promise<Started<Service>> | Started<Service> | Promise<void> | void;
}
