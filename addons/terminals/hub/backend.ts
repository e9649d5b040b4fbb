import which from 'which';
import { ApiError } from '../../../core/errors.ts';
import { inEachLanguage, type Language } from '../../../core/language.ts';
import { exec } from '../../../host/exec.ts';
import { userPath } from '../../../host/user-path.ts';
import type { TerminalBackend } from '../core/api.ts';
import { WORDING } from './wording.ts';

const INSTALLERS = {
  brew: 'brew install tmux',
  'apt-get': 'sudo apt-get install tmux',
  dnf: 'sudo dnf install tmux',
  pacman: 'sudo pacman -S tmux',
  zypper: 'sudo zypper install tmux',
  apk: 'sudo apk add tmux',
};

export interface BackendChoice {
  backend: TerminalBackend;
  tmux?: string;
  note?: string;
}

/** Asked afresh each time, so that a tmux installed a moment ago counts. */
export async function chooseBackend(env: NodeJS.ProcessEnv, language: Language): Promise<BackendChoice> {
  const wanted = env.PCHAT_TERMINAL_BACKEND?.trim().toLowerCase();
  if (wanted && wanted !== 'tmux' && wanted !== 'pty') {
    throw new ApiError(409, 'unknown_backend', {
      en: `PCHAT_TERMINAL_BACKEND must be tmux or pty, not "${wanted}".`,
      zh: `PCHAT_TERMINAL_BACKEND 必须是 tmux 或 pty，而不是“${wanted}”。`,
    });
  }
  if (wanted === 'pty' || process.platform === 'win32') return { backend: 'pty' };
  const tmux = await findProgram('tmux', env);
  if (tmux && (await isRecentEnough(tmux))) return { backend: 'tmux', tmux };
  const command = await installCommand(env);
  const note = inEachLanguage(WORDING, (words) => words.getTmux(command));
  if (wanted) throw new ApiError(409, 'tmux_missing', note);
  return { backend: 'pty', note: note[language] };
}

export async function findProgram(name: string, env: NodeJS.ProcessEnv): Promise<string | null> {
  const within = (path = ''): Promise<string | null> => which(name, { nothrow: true, path });
  return (await within(env.PATH)) ?? within(await userPath());
}

async function isRecentEnough(tmux: string): Promise<boolean> {
  const version = await exec(tmux, ['-V']).catch(() => '0.0');
  // A development build has no number.
  const [, major = 4, minor = 0] = /(\d+)\.(\d+)/.exec(version)?.map(Number) ?? [];
  return major > 3 || (major === 3 && minor >= 2);
}

async function installCommand(env: NodeJS.ProcessEnv): Promise<string | undefined> {
  for (const [manager, command] of Object.entries(INSTALLERS)) {
    if (await findProgram(manager, env)) return command;
  }
  return undefined;
}
