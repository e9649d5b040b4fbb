import type { HubHost } from '../core/api/hub.ts';
import type { EventBus } from './events.ts';
import type { Api } from './http/api.ts';
import type { SignIns } from './http/sign-ins.ts';
import type { Clock } from './kit/clock.ts';
import type { Log } from './log.ts';
import type { Notices } from './notices.ts';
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
  key: string;
  /** Empty until the hub listens, which is after every capability has been set up. */
  url: string;
  api: Api;
  clock: Clock;
  events: EventBus;
  log: Log;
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

/** Adds routes and whatever stands behind them. It should cost nothing until it is used. */
export type Capability = (hub: Hub) => void | Promise<void>;
