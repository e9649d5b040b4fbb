// Limiting the network of Claude Code's commands. Its sandbox adds the lists in the person's own settings to ours.
// Those of a project it ignores once ours are strict.
import { homedir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import type { Localized } from '../../core/language.ts';
import { jsonc } from '../install/formats/jsonc.ts';
import { readUserFile } from '../install/user-file.ts';

type Env = NodeJS.ProcessEnv;

interface Settings {
  permissions?: { allow?: string[] };
  sandbox?: {
    excludedCommands?: string[];
    network?: { allowedDomains?: string[]; httpProxyPort?: number; socksProxyPort?: number };
  };
}

async function ownSettings(env: Env): Promise<Settings & { file: string }> {
  const file = join(env.CLAUDE_CONFIG_DIR || join(env.HOME ?? homedir(), '.claude'), 'settings.json');
  return { ...(jsonc.parse((await readUserFile(file)).text ?? '') as Settings | undefined), file };
}

export async function cannotLimitNetwork(env: Env): Promise<Localized | undefined> {
  if (process.platform === 'win32')
    return { en: 'Claude Code has no sandbox on Windows.', zh: 'Claude Code 在 Windows 上没有沙箱。' };
  for (const program of process.platform === 'linux' ? ['bwrap', 'socat'] : []) {
    if (await which(program, { path: env.PATH, nothrow: true })) continue;
    return {
      en: `Claude Code's sandbox needs ${program}. Install bubblewrap and socat.`,
      zh: `Claude Code 的沙箱需要 ${program}。请安装 bubblewrap 和 socat。`,
    };
  }
  const { file, sandbox: { excludedCommands, network } = {} } = await ownSettings(env);
  const opening =
    (excludedCommands?.length && 'excludedCommands') ||
    (network?.httpProxyPort && 'network.httpProxyPort') ||
    (network?.socksProxyPort && 'network.socksProxyPort');
  if (!opening) return undefined;
  return {
    en: `sandbox.${opening} in ${file} would let commands past it.`,
    zh: `${file} 中的 sandbox.${opening} 会让命令绕过限制。`,
  };
}

export async function sandboxFor(domains: string[], env: Env): Promise<object> {
  const { sandbox, permissions } = await ownSettings(env);
  const fetched = permissions?.allow?.flatMap((rule) => /^WebFetch\(domain:(.+)\)$/.exec(rule)?.[1] ?? []);
  const own = [...(sandbox?.network?.allowedDomains ?? []), ...(fetched ?? [])];
  const deniedDomains = own.filter((domain) => !domains.includes(domain.toLowerCase()));
  return {
    enabled: true,
    failIfUnavailable: true,
    allowUnsandboxedCommands: false,
    network: { strictAllowlist: true, allowedDomains: domains, deniedDomains },
  };
}
