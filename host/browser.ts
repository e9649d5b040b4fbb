import { issueTicket, signInLink } from '../core/api/sign-in.ts';
import type { HubClient } from './hub-client.ts';

/** A link to the panel at `url` that signs one browser in. */
export async function signedInLink(hub: HubClient, url: string): Promise<string> {
  return signInLink(url, (await hub.call(issueTicket, {})).ticket);
}

export function hasDesktop(env: NodeJS.ProcessEnv): boolean {
  if (process.platform !== 'linux') return !env.SSH_CONNECTION;
  return Boolean(env.DISPLAY || env.WAYLAND_DISPLAY || env.WSL_DISTRO_NAME);
}

/** Opens the panel in the default browser, where there is one. The caller prints the link in any case. */
export async function openInBrowser(hub: HubClient, url: string): Promise<void> {
  if (!hasDesktop(hub.env)) return;
  const { default: open } = await import('open');
  // A link of its own, so that the printed one stays good.
  await open(await signedInLink(hub, url)).then(
    (browser) => browser.on('error', () => {}),
    () => {},
  );
}
