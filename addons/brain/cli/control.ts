import { callHub, hub } from '../../../cli/hub.ts';
import { homeFolder } from '../../../host/home.ts';
import { ensureHub, isHubUp } from '../../../host/start-hub.ts';
import { writeFileAtomically } from '../../../host/write-file.ts';
import { type BrainChange, type BrainStatus, brainStatus, changeBrain } from '../core/api.ts';
import { changeStandalone, readStatus } from '../hub/control.ts';
import { brainPaths } from '../hub/paths.ts';
import { fromVariables, readSettings, saveSettings } from '../hub/settings.ts';

export async function currentStatus(): Promise<BrainStatus> {
  return (await isHubUp(hub)) ? callHub(brainStatus, {}) : readStatus(homeFolder());
}

/** Saves a change, and restarts or stops whichever brain is running. */
export async function applyChange(change: BrainChange): Promise<BrainStatus> {
  if (await isHubUp(hub)) return callHub(changeBrain, change);
  await changeStandalone(homeFolder(), change);
  return readStatus(homeFolder());
}

/** The hub does not see this shell's variables, so what they say is saved for it. */
export async function turnOn(change: BrainChange, { mayStartHub = true } = {}): Promise<BrainStatus> {
  const home = homeFolder();
  const key = process.env.CURSOR_PROXY_API_KEY?.trim();
  if (key) await writeFileAtomically(brainPaths(home).key, `${key}\n`);
  const agent = change.agent ?? (await readSettings(home)).agent;
  const all = { ...fromVariables(agent, process.env), ...change, enabled: true };
  await saveSettings(home, all);
  if (mayStartHub && !(await readStatus(home)).process) await ensureHub(hub);
  return applyChange(all);
}
