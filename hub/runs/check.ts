// Refuses what could only fail later, with nobody there to see it.
import { clientByAgent } from '../../clients/clients.ts';
import { findAgent } from '../../clients/runners/run.ts';
import { ApiError, messageOf } from '../../core/errors.ts';
import type { RunSpec } from '../../core/runs/run.ts';
import { Git } from '../../host/git.ts';
import { userPath } from '../../host/user-path.ts';
import { isFolder } from '../lib/folders.ts';

function refuse(message: string): never {
  throw new ApiError(409, 'cannot_run', message);
}

/** Whether the agent's CLI can be started in that folder. */
export async function checkAgent(
  { agent, binary, folder, env }: RunSpec,
  hubEnv: NodeJS.ProcessEnv,
): Promise<void> {
  const own = { ...hubEnv, PATH: await userPath() };
  await findAgent(agent, { binary, env: own }).catch((error: unknown) => refuse(messageOf(error)));
  if (!(await isFolder(folder))) refuse(`${folder} is not a folder.`);
  const missing = env.filter((name) => !(name in own));
  if (missing.length > 0)
    refuse(`The hub was started without ${missing.join(', ')}, so it cannot pass that on.`);
}

/** Also all that a run with a worktree needs. */
export async function checkRun(spec: RunSpec, hubEnv: NodeJS.ProcessEnv): Promise<void> {
  const { agent, folder, mcpServers, protect, verify } = spec;
  await checkAgent(spec, hubEnv);
  const git = new Git({ cwd: folder, env: hubEnv });
  if (!(await git.ask('rev-parse', '--verify', 'HEAD')))
    refuse(`${folder} is not a git repository with a commit, and each run needs a worktree of its own.`);
  if (!(await git.ask('rev-parse', '--verify', 'HEAD:./')))
    refuse(`${folder} is not in the last commit, from which a run starts. Commit it first.`);
  if (protect.length > 0 && verify.length === 0)
    refuse('protect is checked along with verify, so give both.');
  const { noMcpServers } = await clientByAgent(agent).headless.loadRunner();
  if (noMcpServers && Object.keys(mcpServers).length > 0) refuse(noMcpServers);
}
