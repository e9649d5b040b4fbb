import type { CallToolResult, Tool } from '@modelcontextprotocol/sdk/types.js';
import type { Client } from '../clients/client.ts';
import type { HubLink } from './hub-link.ts';
import type { Tracker } from './transport.ts';

export interface ToolRequest {
  name: string;
  arguments: Record<string, unknown>;
  meta: Record<string, unknown>;
  client: Client;
  /** Aborts when the client cancels the call. */
  signal: AbortSignal;
  /** Asks to be told what becomes of this call's result. */
  track(tracker: Tracker): void;
}

export interface Toolset {
  instructions: string;
  tools: Tool[];
  /** It never calls the hub, so its server starts none. */
  standsAlone?: boolean;
  /** Its results are the hub's own, with their markers and the person's words. */
  hasMarkers?: boolean;
  /** What it throws reaches the model as an error result. */
  call(request: ToolRequest): Promise<CallToolResult>;
  /** The client has gone. The process exits when this resolves, or after a second at the latest. */
  close?(): Promise<void>;
}

export type MakeToolset = (link: HubLink) => Toolset | Promise<Toolset>;
