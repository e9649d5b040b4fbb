import { ApiError } from '../../core/errors.ts';
import { claudeInstaller } from '../claude/install.ts';
import { codexInstaller } from '../codex/install.ts';
import { cursorInstaller } from '../cursor/install.ts';
import { geminiInstaller } from '../gemini/install.ts';
import { opencodeInstaller } from '../opencode/install.ts';
import { vscodeInstaller } from '../vscode/install.ts';
import type { Installer } from './installer.ts';

export const INSTALLERS: Installer[] = [
  cursorInstaller,
  claudeInstaller,
  codexInstaller,
  vscodeInstaller,
  geminiInstaller,
  opencodeInstaller,
];

export const CLIENT_IDS = INSTALLERS.map(({ client }) => client.id).join(', ');

export function installersNamed(names: string[]): Installer[] {
  const named = names.map((name) => {
    const installer = INSTALLERS.find(({ client }) => client.id === name.toLowerCase());
    if (installer) return installer;
    throw new ApiError(400, 'unknown_client', {
      en: `There is no client "${name}". Choose from: ${CLIENT_IDS}.`,
      zh: `没有名为“${name}”的客户端，可选：${CLIENT_IDS}。`,
    });
  });
  return [...new Set(named)];
}
