import * as z from 'zod';
import { route } from './route.ts';

/** The narrowest call of `install` or `uninstall` that mends one thing. */
export interface Repair {
  action: 'install' | 'uninstall';
  clients: string[];
  projects: string[];
  launcherOnly?: boolean;
}

export const LAUNCHER_REPAIR: Repair = { action: 'install', clients: [], projects: [], launcherOnly: true };

export interface ClientSetup {
  id: string;
  label: string;
  /** The client itself is on this machine. */
  found: boolean;
  /** `blocked`: our entries are current, but the launcher is gone or one of the person's settings is in the way. */
  state: 'absent' | 'installed' | 'outdated' | 'blocked' | 'unreadable';
  /** Why it is outdated, blocked or unreadable. */
  problem?: string;
  repair?: Repair;
  /** What is left for the person to do since its install. */
  steps: string[];
  /** Installs the MCP entry from inside the client, where it has such a link. */
  deeplink?: string;
}

export interface OutdatedClient extends Pick<ClientSetup, 'id' | 'label'> {
  /** After the update it skips our hooks until the person has trusted them again. */
  asksForTrust: boolean;
}

export interface FileChange {
  client: string;
  path: string;
  action: 'create' | 'update' | 'delete' | 'unchanged' | 'skipped';
  /** One line for each thing that changes, or the reason that the file was skipped. */
  details: string[];
  /** A unified diff. */
  diff: string;
  /** Where the file's earlier content is kept. */
  backup?: string;
}

export interface SetupResult {
  changes: FileChange[];
  /** What is left for the person to do, in order. */
  steps: { client: string; text: string }[];
}

export interface Check {
  id: string;
  title: string;
  result: 'pass' | 'warn' | 'fail';
  detail: string;
  fix?: string;
  /** Does what `fix` advises, where we can. */
  repair?: Repair;
}

export interface SetupOverview {
  clients: ClientSetup[];
  /** Those with the loop turned on. */
  projects: string[];
  /** The doctor's check of each project, in the same order. */
  rules: Check[];
}

/**
 * The `clients`, each with its `state` (`absent`, `installed`, `outdated`, `blocked` or `unreadable`), the
 * `projects`, and the doctor's check of their `rules`. Topic: `setup`.
 */
export const listClients = route<SetupOverview>('GET /api/setup')({
  input: z.object({}),
});

/** The clients whose setup differs from what an install would write. Topic: `setup`. */
export const listOutdated = route<{ clients: OutdatedClient[] }>('GET /api/setup/outdated')({
  input: z.object({}),
});

const selection = z.object({
  clients: z.array(z.string()).default([]),
  projects: z.array(z.string()).default([]),
  dryRun: z.boolean().default(false),
});

/** Sets clients up, and gives the `changes` and the `steps` left to do. `projects` are full paths. */
export const install = route<SetupResult>('POST /api/setup/install')({
  input: selection.extend({
    toolsets: z.array(z.string()).default([]),
    launcherOnly: z.boolean().default(false),
  }),
});

/** Undoes that. With `projects` and no `clients`, only those projects' rules go. */
export const uninstall = route<SetupResult>('POST /api/setup/uninstall')({ input: selection });

/**
 * Checks the install. A check's `repair` is the call that mends it: its `action` is `install` or `uninstall`, and
 * the rest is the input.
 */
export const doctor = route<{ checks: Check[] }>('POST /api/setup/doctor')({
  input: z.object({ token: z.string().optional() }),
});
