import { issueTicket } from '../core/api/hub.ts';
import type { HubAddress } from './hub-address.ts';
import type { HubClient } from './hub-client.ts';

/** The key rides in the fragment, which a browser never sends to a server. */
export function signedInLink({ url, key }: HubAddress): string {
  return `${url}/#key=${key}`;
}

export function hasDesktop(env: NodeJS.ProcessEnv): boolean {
  if (process.platform !== 'linux') return !env.SSH_CONNECTION;
  return Boolean(env.DISPLAY || env.WAYLAND_DISPLAY || env.WSL_DISTRO_NAME);
}

/** Opens the panel in the default browser, where there is one. The caller prints the link in any case. */
export async function openInBrowser(hub: HubClient, url: string): Promise<void> {
  if (!hasDesktop(hub.env)) return;
  // A browser's arguments show in the process list, so it gets a ticket and not the key.
  const { ticket } = await hub.call(issueTicket, {});
  const { default: open } = await import('open');
  await open(`${url}/#ticket=${ticket}`).then(
    (browser) => browser.on('error', () => {}),
    () => {},
  );
}
