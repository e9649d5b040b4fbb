// The panel on a phone: a port of its own behind the person's HTTPS tunnel, and the devices signed in there.
import * as z from 'zod';
import { saying } from './parse.ts';
import { route } from './route.ts';
import type { Browser } from './sign-in.ts';

export const DEFAULT_DEVICE_PORT = 13480;

export interface Tunnel {
  /** What a phone opens, such as `https://desk.tail1234.ts.net`. */
  origin: string;
  /** The loopback port that the tunnel leads to. */
  port: number;
}

export interface TunnelView extends Tunnel {
  /** Why the port is not open. */
  problem?: string;
}

/** As a browser would send it. A bare host name means HTTPS. */
function httpsOriginOf(address: string): string | undefined {
  const whole = address.includes('://') ? address : `https://${address}`;
  if (!URL.canParse(whole)) return undefined;
  const { protocol, hostname, origin, href } = new URL(whole);
  const isPlain = protocol === 'https:' && href === `${origin}/` && /^[\w.:[\]-]+$/.test(hostname);
  return isPlain ? origin : undefined;
}

const origin = z
  .string()
  .trim()
  .max(300)
  .refine(
    httpsOriginOf,
    saying(
      'must be an HTTPS address with no path, such as https://desk.tail1234.ts.net',
      '必须是不带路径的 HTTPS 地址，如 https://desk.tail1234.ts.net',
    ),
  )
  .transform((address) => httpsOriginOf(address) ?? address);

/** The phone's address and port, and the devices that are signed in. Topic: `devices`. */
export const listDevices = route<{ tunnel: TunnelView | null; devices: Browser[] }>('GET /api/devices')({
  input: z.object({}),
});

/**
 * Opens the phone's port, or closes it with null. Another origin signs every device out. Port 0 takes any free
 * one, and keeps it.
 */
export const setTunnel = route<{ tunnel: TunnelView | null }>('POST /api/devices/tunnel')({
  input: z.object({ origin: origin.nullable(), port: z.int().min(0).max(65_535).optional() }),
});

/** Gives a link that signs one device in. */
export const addDevice = route<{ url: string; expiresAt: number }>('POST /api/devices/ticket')({
  input: z.object({}),
});

/** Signs a device out, or with no `id` all of them. */
export const revokeDevice = route<{ revoked: string[] }>('POST /api/devices/revoke')({
  input: z.object({ id: z.string().optional() }),
});
