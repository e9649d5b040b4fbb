import { session } from 'electron';

const SCHEMES: Record<string, string> = { PROXY: 'http', HTTPS: 'https', SOCKS5: 'socks5' };

/** The system's first choice for a URL. Chromium words it as a PAC script does: `PROXY host:port; DIRECT`. */
export async function systemProxy(url: string): Promise<string | undefined> {
  const [kind = '', address] = (await session.defaultSession.resolveProxy(url)).split(/[ ;]/);
  return SCHEMES[kind] && `${SCHEMES[kind]}://${address}`;
}
