import { ApiError } from '../../core/errors.ts';
import { CLIENTS } from '../clients.ts';
import type { Installer } from './installer.ts';

export const INSTALLERS = await Promise.all(CLIENTS.flatMap((client) => client.loadInstaller?.() ?? []));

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
