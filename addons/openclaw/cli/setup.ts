import { existsSync } from 'node:fs';
import { hub } from '../../../cli/hub.ts';
import type { JsonOption } from '../../../cli/output.ts';
import { clientByAgent } from '../../../clients/clients.ts';
import { changeFile, type FileTask, removeEmptyFolders } from '../../../clients/install/change-file.ts';
import type { FileEdit, Machine } from '../../../clients/install/installer.ts';
import { INSTALLERS, installersNamed } from '../../../clients/install/installers.ts';
import type { FileChange, SetupResult } from '../../../core/api/setup.ts';
import { ApiError, wordsOf } from '../../../core/errors.ts';
import { isNewerVersion, VERSION } from '../../../core/version.ts';
import { writeLauncher } from '../../../host/launcher.ts';
import { isHubUp } from '../../../host/start-hub.ts';
import { applyChange, currentStatus, turnOn } from '../../brain/cli/control.ts';
import { type BrainSettings, baseUrlOf } from '../../brain/core/api.ts';
import { fromVariables, loadApiKey, readSettings } from '../../brain/hub/settings.ts';
import { bridgeFolder, findBridge, openClawVersion, recordBridge } from '../clients/bridge.ts';
import { readConfig, textAt, workspaceOf } from '../clients/config.ts';
import { type ModelChoice, providerEdit, providerIn } from '../clients/provider.ts';
import { toolsetEntry } from '../clients/toolset-entry.ts';
import { askForModels, askWhether, choiceFrom, listModels } from './models.ts';

export interface SetupOptions extends JsonOption {
  agent?: BrainSettings['agent'];
  primary?: string;
  fallback?: string[];
  client?: string[];
  allow?: string[];
  yes?: boolean;
}

type Earlier = ReturnType<typeof providerIn>;

const STEPS = {
  startBrain: {
    en: 'Start the OpenAI-compatible endpoint: pchat brain start',
    zh: '启动兼容 OpenAI 的接口：pchat brain start',
  },
  fixPort: {
    en: 'With port 0 the brain gets another address at its next start. Give it one that lasts: pchat brain config port=N, then pchat openclaw upgrade',
    zh: '端口为 0 时，大脑下次启动会换地址。请固定端口：pchat brain config port=N，再运行 pchat openclaw upgrade',
  },
  restart: {
    en: 'Restart the Gateway: openclaw gateway restart',
    zh: '重启 Gateway：openclaw gateway restart',
  },
  approvals: {
    en: 'In a chat, the agent is refused any tool that needs approval. Allow those you want in its own settings, or all with: pchat brain config skipApprovals=on',
    zh: '在聊天里，需要批准的工具会被拒绝。可在 Agent 自己的设置里逐个放行，或全部放行：pchat brain config skipApprovals=on',
  },
  afterUninstall: {
    en: 'Restart the Gateway. The brain is off now; "pchat brain start" turns it on for other callers.',
    zh: '重启 Gateway。大脑已关闭；如有其他程序要用，请运行 "pchat brain start"。',
  },
  check: { en: 'Check it all: pchat openclaw doctor', zh: '整体检查：pchat openclaw doctor' },
};

const NO_PORT = {
  en: 'The brain is set to port 0, so it has no address until it runs. Start it first, or choose a port with "pchat brain config port=N" or CURSOR_PROXY_PORT.',
  zh: '大脑的端口设为 0，运行之前没有地址。请先启动它，或用“pchat brain config port=N”或 CURSOR_PROXY_PORT 指定端口。',
};

const mayAsk = ({ json, yes }: SetupOptions): boolean =>
  !json && !yes && process.stdin.isTTY && process.stdout.isTTY;

async function checkDowngrade(earlier: Earlier, options: SetupOptions, { language }: Machine): Promise<void> {
  if (!earlier || !isNewerVersion(earlier.version, VERSION) || options.yes) return;
  const fact = `Persistent Chat ${earlier.version} set this up, and this is the older ${VERSION}.`;
  const question = {
    en: `${fact} Downgrade?`,
    zh: `现有配置来自 Persistent Chat ${earlier.version}，当前是较旧的 ${VERSION}。要降级吗？`,
  };
  if (mayAsk(options) && (await askWhether(question[language]))) return;
  throw new ApiError(409, 'downgrade', {
    en: `${fact} Nothing was changed; add --yes to downgrade.`,
    zh: `现有配置来自较新的 ${earlier.version}。没有做任何改动；要降级请加上 --yes。`,
  });
}

/** All that can be refused is asked before anything is changed. An upgrade is a setup that keeps the choices. */
export async function setUp(
  machine: Machine,
  options: SetupOptions,
  isUpgrade: boolean,
): Promise<SetupResult & ModelChoice> {
  const { home, env, language } = machine;
  if (options.allow?.length === 0)
    throw new ApiError(400, 'invalid_input', {
      en: "--allow needs the names of tools, or '*' for all of them.",
      zh: "--allow 需要工具名称，或用 '*' 表示全部。",
    });
  const bridge = await findBridge(env);
  if (!existsSync(bridge.configPath)) {
    const fix = 'Run "openclaw onboard" first, or name the file in OPENCLAW_CONFIG_PATH.';
    throw new ApiError(404, 'no_openclaw', {
      en: `There is no ${bridge.configPath}. ${fix}`,
      zh: `找不到 ${bridge.configPath}。请先运行“openclaw onboard”，或用 OPENCLAW_CONFIG_PATH 指定文件。`,
    });
  }
  const config = await readConfig(bridge);
  const earlier = providerIn(config);
  if (isUpgrade && !earlier)
    throw new ApiError(409, 'not_set_up', {
      en: 'Nothing is set up yet. Run "pchat openclaw setup".',
      zh: '还没有配置过，请运行“pchat openclaw setup”。',
    });
  await checkDowngrade(earlier, options, machine);

  const saved = await readSettings(home);
  const { agent = saved.agent } = options;
  const workspace = workspaceOf(bridge, config, env);
  const change = {
    agent,
    agentPath: agent === saved.agent ? saved.agentPath : '',
    // OpenClaw's system prompt tells the agent that it works there.
    workspace: saved.workspace || (existsSync(workspace) ? workspace : ''),
    ...fromVariables(agent, env),
  };
  const mayStartHub = env.PCHAT_AUTOSTART?.trim() !== '0';
  const takesAnyPort = (change.port ?? saved.port) === 0;
  if (takesAnyPort && !mayStartHub && !(await isHubUp(hub)) && !(await currentStatus()).process)
    throw new ApiError(409, 'no_port', NO_PORT);
  const { id, setUpWith = id } = clientByAgent(agent);
  const named = installersNamed([...bridge.clients, setUpWith, ...(options.client ?? [])]);
  const clients = [...new Set(named.map(({ client }) => client.id))];
  const models = await listModels(machine, { ...saved, ...change });
  let choice = choiceFrom(models, earlier, options);
  if (!isUpgrade && !options.primary && mayAsk(options))
    choice = await askForModels(models, choice, language);
  // Someone who has since moved OpenClaw to another provider is not moved back by an upgrade.
  if (isUpgrade && !earlier?.primary) choice = { primary: '', fallbacks: [] };

  const brain = await turnOn(change, { mayStartHub });
  if (brain.process?.problem)
    throw new ApiError(503, 'brain_not_running', wordsOf(brain.process.problem, '大脑没有在运行'));
  if (takesAnyPort && !brain.process?.url) throw new ApiError(409, 'no_port', NO_PORT);
  await writeLauncher(home);
  const { allow = bridge.allow } = options;
  await recordBridge(env, { ...bridge, clients, allow: allow.includes('*') ? [] : allow });
  const edit = providerEdit(bridge.configPath, {
    ...choice,
    models,
    baseUrl: brain.process?.url ?? baseUrlOf(brain.settings.port),
    apiKey: await loadApiKey(home, env),
    openClawVersion: (await openClawVersion(bridge)) ?? textAt(config, ['meta', 'lastTouchedVersion']),
  });
  const changes = await changeFiles(machine, 'install', { config: edit, clients });

  const steps = [
    !brain.process && STEPS.startBrain,
    takesAnyPort && STEPS.fixPort,
    STEPS.restart,
    !saved.skipApprovals && !isUpgrade && STEPS.approvals,
    STEPS.check,
  ];
  return {
    ...choice,
    changes,
    steps: steps.flatMap((step) => (step ? { client: 'OpenClaw', text: step[language] } : [])),
  };
}

/** Changes OpenClaw's config and the clients' entries, with the installer's backups and exact undoing. */
async function changeFiles(
  machine: Machine,
  direction: FileTask['direction'],
  { config, clients }: { config?: FileEdit; clients: string[] },
): Promise<FileChange[]> {
  const entries = installersNamed(clients).flatMap((installer) =>
    toolsetEntry(machine, installer).map((edit) => ({ client: installer.client.id, edit })),
  );
  // Receipts of their own, or undoing this would undo "pchat install" in the same file.
  const records = { ...machine, home: bridgeFolder(machine.home) };
  const changes: FileChange[] = [];
  for (const job of [...(config ? [{ client: 'OpenClaw', edit: config }] : []), ...entries]) {
    const change = await changeFile(records, { ...job, direction, newMode: 0o600 }, false);
    // The diff would show the API key.
    changes.push({ ...change, diff: '' });
  }
  if (direction === 'uninstall') await removeEmptyFolders(records.home);
  return changes;
}

export async function uninstall(machine: Machine): Promise<SetupResult> {
  const bridge = await findBridge(machine.env);
  // Every client, since "pchat install --toolset openclaw" writes the same entry.
  const clients = INSTALLERS.map(({ client }) => client.id);
  const all = await changeFiles(machine, 'uninstall', { config: providerEdit(bridge.configPath), clients });
  const changes = all.filter(({ action }) => action !== 'unchanged');
  if (!changes.some(({ action }) => action === 'skipped')) await recordBridge(machine.env, undefined);
  if (!changes.some(({ client, action }) => client === 'OpenClaw' && action !== 'skipped'))
    return { changes, steps: [] };
  await applyChange({ enabled: false });
  return { changes, steps: [{ client: 'OpenClaw', text: STEPS.afterUninstall[machine.language] }] };
}
