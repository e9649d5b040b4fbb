import { existsSync } from 'node:fs';
import { projectFiles } from '../../../clients/install/file-tasks.ts';
import { type Installer, isFound, type Machine, type Role } from '../../../clients/install/installer.ts';
import { CLIENT_IDS, INSTALLERS } from '../../../clients/install/installers.ts';
import { clientsIn, readInstallRecord } from '../../../clients/install/records.ts';
import { type FileStatus, inspect } from '../../../clients/install/status.ts';
import type { Repair } from '../../../core/api/setup.ts';
import type { Localized } from '../../../core/language.ts';
import { type Checker, type Finding, fail, pass, type Verdict, warn } from '../../lib/doctor-check.ts';

const TOPICS: Record<Role, Localized> = {
  server: { en: 'MCP entry', zh: 'MCP 配置' },
  hooks: { en: 'hooks', zh: '钩子' },
  duplicates: { en: 'duplicates', zh: '重复项' },
  rule: { en: 'rule', zh: '规则' },
};

const installing = (clients: string[], ...projects: string[]): Repair => ({
  action: 'install',
  clients,
  projects,
});

function judgeFiles(files: FileStatus[], repair: Repair): Verdict | undefined {
  for (const { edit, problem, pending, obstacles } of files) {
    const edited = { en: `Edit ${edit.path}.`, zh: `请修改 ${edit.path}。` };
    if (problem) return fail(`${edit.path}: ${problem}`, edited);
    const todo = pending.join('; ');
    if (todo)
      return fail({ en: `${edit.path} needs this: ${todo}`, zh: `${edit.path} 需要：${todo}` }, repair);
    // The loop can do without its hooks, but not without its server or its rule.
    if (obstacles.length > 0) return (edit.roles[0] === 'hooks' ? warn : fail)(obstacles.join('; '), edited);
  }
  return undefined;
}

async function checkClient(machine: Machine, installer: Installer): Promise<Finding[]> {
  const { id, label } = installer.client;
  const repair = installing([id]);
  const edits = installer.userFiles(machine);
  if (!(await inspect(machine, edits)).some((file) => file.hasChat || file.problem)) {
    const detail = { en: 'It is on this machine, and not set up.', zh: '本机装有它，但尚未配置。' };
    return isFound(installer, machine) ? [{ id, title: label, ...warn(detail, repair) }] : [];
  }

  const findings: Finding[] = [];
  // One file may have all three roles. If it cannot be read, that is said under the first.
  const unreadable = new Set<string>();
  for (const role of ['server', 'hooks', 'duplicates'] as const) {
    const files = await inspect(
      machine,
      edits.filter(({ path }) => !unreadable.has(path)).flatMap((edit) => edit.only?.(role) ?? []),
    );
    const broken = files.find(({ problem }) => problem);
    if (files.length === 0) continue;
    if (broken) unreadable.add(broken.edit.path);
    const paths = files.map(({ edit }) => edit.path).join(', ');
    const fine = pass(role === 'duplicates' ? { en: 'none', zh: '没有' } : paths);
    const title = { en: `${label}: ${TOPICS[role].en}`, zh: `${label}：${TOPICS[role].zh}` };
    findings.push({ id: `${id}-${role}`, title, ...(judgeFiles(broken ? [broken] : files, repair) ?? fine) });
  }

  const untrusted = (await installer.untrustedHooks?.(machine).catch(() => undefined))?.join(', ');
  if (untrusted === undefined) return findings;
  const trust = untrusted
    ? fail(
        {
          en: `${label} skips these until you trust them: ${untrusted}`,
          zh: `在你信任之前，${label} 会跳过：${untrusted}`,
        },
        { en: `Start ${label}, and trust them with /hooks.`, zh: `请启动 ${label}，用 /hooks 信任它们。` },
      )
    : pass({ en: 'Each hook has a trust record.', zh: '每个钩子都有信任记录。' });
  return [
    ...findings,
    { id: `${id}-trust`, title: { en: `${label}: trust`, zh: `${label}：信任` }, ...trust },
  ];
}

export const clientChecks: Checker = async ({ machine }) => {
  const findings = (await Promise.all(INSTALLERS.map((installer) => checkClient(machine, installer)))).flat();
  if (findings.some(({ id }) => id.endsWith('-server'))) return findings;
  const none = fail(
    { en: 'No client is set up.', zh: '还没有配置任何客户端。' },
    {
      en: `Install one on the Connect page, or run "pchat install" with one of: ${CLIENT_IDS}.`,
      zh: `请在接入页面安装一个，或运行“pchat install”并指定其中之一：${CLIENT_IDS}。`,
    },
  );
  return [{ id: 'clients', title: { en: 'Clients', zh: '客户端' }, ...none }, ...findings];
};

const RULE_TITLE = { en: 'Project rule', zh: '项目规则' };

const idsOf = (installers: Installer[]): string[] => installers.map(({ client }) => client.id);

async function judgeProject(machine: Machine, project: string, clients: string[]): Promise<Verdict> {
  if (!existsSync(project)) {
    const detail = { en: `${project} is gone.`, zh: `${project} 已不存在。` };
    return warn(detail, { action: 'uninstall', clients: [], projects: [project] });
  }
  const files: FileStatus[] = [];
  const [stale, without]: [Installer[], Installer[]] = [[], []];
  const ours = clientsIn(readInstallRecord(machine.home));
  for (const installer of INSTALLERS.filter(({ client }) => ours.includes(client.id))) {
    const own = await inspect(machine, [
      ...projectFiles(machine, installer, project),
      ...installer.userFiles(machine, [project]).flatMap((edit) => edit.only?.('rule') ?? []),
    ]);
    const hasRule = clients.includes(installer.client.id);
    if (hasRule) files.push(...own);
    if (own.some(({ pending }) => pending.length > 0)) (hasRule ? stale : without).push(installer);
  }
  const fault = judgeFiles(files, installing(idsOf(stale), project));
  if (fault || without.length === 0) return fault ?? pass(project);
  const labels = without.map(({ client }) => client.label);
  const detail = {
    en: `${project} has no rule for ${labels.join(', ')}, whose chats there join only when you ask.`,
    zh: `${project} 没有 ${labels.join('、')} 的规则，它在那里的对话只有你要求时才加入。`,
  };
  return warn(detail, installing(idsOf(without), project));
}

/** One for each project that is turned on. */
export function projectFindings(machine: Machine): Promise<Finding[]> {
  return Promise.all(
    Object.entries(readInstallRecord(machine.home).projects).map(async ([path, ids]) => ({
      id: `rule:${path}`,
      title: RULE_TITLE,
      ...(await judgeProject(machine, path, ids)),
    })),
  );
}

export const ruleChecks: Checker = async ({ machine }) => {
  const findings = await projectFindings(machine);
  if (findings.length > 0) return findings;
  const detail = {
    en: 'No project has one, so the loop starts only when you ask for it.',
    zh: '没有项目带规则，只有你提出要求时才会开启循环。',
  };
  const command = ['pchat install', ...clientsIn(readInstallRecord(machine.home)), '--project'].join(' ');
  const fix = {
    en: `Add a project on the Connect page, or run: ${command} FOLDER`,
    zh: `请在接入页面添加项目，或运行：${command} 项目文件夹`,
  };
  return [{ id: 'rules', title: RULE_TITLE, ...warn(detail, fix) }];
};
