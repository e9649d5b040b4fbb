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

/** Gives a ticket, which signs one browser in within 30 minutes. */
export const issueTicket = route<{ ticket: string }>('POST /api/tickets')({ input: z.object({}) });

/** Exchanges a ticket, once, for a browser's own key, which serves wherever the hub's key does. */
export const redeemTicket = route<{ key: string }>('POST /api/tickets/redeem')({
  access: 'open',
  input: z.object({ ticket: z.string() }),
});

/** The browsers that are signed in. */
export const listBrowsers = route<{ browsers: Browser[] }>('GET /api/browsers')({ input: z.object({}) });

/** Signs a browser out, or with no `id` all of them. */
export const revokeBrowser = route<{ revoked: string[] }>('POST /api/browsers/revoke')({
  input: z.object({ id: z.string().optional() }),
});
