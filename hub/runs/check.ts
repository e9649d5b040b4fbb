// Refuses what could only fail later, with nobody there to see it.
import { clientByAgent } from '../../clients/clients.ts';
import { findAgent, networkRefusal, runnerEnvironment } from '../../clients/runners/run.ts';
import { ApiError, wordsOf } from '../../core/errors.ts';
import type { Localized } from '../../core/language.ts';
import type { RunSpec } from '../../core/runs/run.ts';
import { Git } from '../../host/git.ts';
import { userPath } from '../../host/user-path.ts';
import { isFolder } from '../lib/folders.ts';

function refuse(words: Localized): never {
  throw new ApiError(409, 'cannot_run', words);
}

/** Whether the agent's CLI can be started in that folder. */
export async function checkAgent(
  { agent, binary, folder, env }: RunSpec,
  hubEnv: NodeJS.ProcessEnv,
): Promise<void> {
  const own = { ...hubEnv, PATH: await userPath() };
  await findAgent(agent, { binary, env: own }).catch((error: unknown) =>
    refuse(wordsOf(error, '无法启动运行')),
  );
  if (!(await isFolder(folder))) refuse({ en: `${folder} is not a folder.`, zh: `${folder} 不是文件夹。` });
  const missing = env.filter((name) => !(name in own));
  if (missing.length > 0)
    refuse({
      en: `The hub was started without ${missing.join(', ')}, so it cannot pass that on.`,
      zh: `Hub 启动时没有 ${missing.join('、')}，所以无法传给 Agent。`,
    });
}

/** Also all that a run with a worktree needs. */
export async function checkRun(spec: RunSpec, hubEnv: NodeJS.ProcessEnv): Promise<void> {
  const { agent, folder, mcpServers, protect, verify } = spec;
  await checkAgent(spec, hubEnv);
  const git = new Git({ cwd: folder, env: hubEnv });
  if (!(await git.ask('rev-parse', '--verify', 'HEAD')))
    refuse({
      en: `${folder} is not a git repository with a commit, and each run needs a worktree of its own.`,
      zh: `${folder} 不是已有提交的 git 仓库，而每次运行都需要自己的工作树。`,
    });
  if (!(await git.ask('rev-parse', '--verify', 'HEAD:./')))
    refuse({
      en: `${folder} is not in the last commit, from which a run starts. Commit it first.`,
      zh: `运行从最近一次提交开始，而 ${folder} 不在其中。请先提交。`,
    });
  if (protect.length > 0 && verify.length === 0)
    refuse({
      en: 'protect is checked along with verify, so give both.',
      zh: 'protect 随 verify 一起检查，请同时给出两者。',
    });
  const runner = await clientByAgent(agent).headless.loadRunner();
  if (runner.noMcpServers && Object.keys(mcpServers).length > 0) refuse(runner.noMcpServers);
  const env = { ...runnerEnvironment(agent, hubEnv), PATH: await userPath() };
  const refusal = await networkRefusal(runner, { ...spec, env });
  if (refusal) refuse(refusal);
}

/** The branch that a folder has checked out, if any. */
export async function branchOf(folder: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  return (await new Git({ cwd: folder, env }).ask('symbolic-ref', 'HEAD'))?.replace('refs/heads/', '');
}
