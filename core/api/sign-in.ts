// A link holds a ticket, which a browser exchanges for a key of its own.
import * as z from 'zod';
import { route } from './route.ts';

/** A browser signs in at the hub's own port, and a device at the phone's. Neither's ticket or key works at the other. */
export const SIGN_IN_KINDS = ['browser', 'device'] as const;
export type SignInKind = (typeof SIGN_IN_KINDS)[number];

export const TICKET_MINUTES = { browser: 30, device: 5 };
export const KEY_PREFIXES = { browser: 'pchat_browser_', device: 'pchat_device_' };

export interface Browser {
  id: string;
  /** Such as "Firefox, Linux". */
  name: string;
  signedInAt: number;
  lastSeenAt: number;
  /** It is the one that asks. */
  isCurrent: boolean;
}

/** The ticket rides in the fragment, which a browser never sends to a server. */
export function signInLink(url: string, ticket: string): string {
  return `${url}/#ticket=${ticket}`;
}

export const issueTicket = route<{ ticket: string }>('POST /api/tickets')({ input: z.object({}) });

export const redeemTicket = route<{ key: string }>('POST /api/tickets/redeem')({
  access: 'open',
  input: z.object({ ticket: z.string() }),
});

export const listBrowsers = route<{ browsers: Browser[] }>('GET /api/browsers')({ input: z.object({}) });

/** With no `id`, every browser. */
export const revokeBrowser = route<{ revoked: string[] }>('POST /api/browsers/revoke')({
  input: z.object({ id: z.string().optional() }),
});
