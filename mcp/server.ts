import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import type { Client } from '../clients/client.ts';
import { clientByMcpName } from '../clients/clients.ts';
import { codeOf, wordError } from '../core/errors.ts';
import { PRODUCT_NAME, VERSION } from '../core/version.ts';
import { defuseFrames, defuseMarkers } from '../core/wording/markers.ts';
import { chooseLanguage } from '../host/language.ts';
import { HubLink } from './hub-link.ts';
import { type OnOutcome, TrackingTransport } from './transport.ts';

/** Well inside the shortest silence that a client is known to allow, which is 60 s. */
const PROGRESS_EVERY_MS = 10_000;
/** Lets the client list the tools before the hub's start competes for the processor. */
const LINK_AFTER_MS = 200;
const EXIT_WITHIN_MS = 1000;

/** Serves a toolset on stdio until the client goes. All state is in the hub, so leaving loses nothing. */
export async function serveToolset(make: MakeToolset): Promise<void> {
  const link = new HubLink(process.env);
  const toolset = await make(link);
  const transport = new TrackingTransport();
  const server = new Server(
    { name: PRODUCT_NAME, version: VERSION },
    { capabilities: { tools: {} }, instructions: toolset.instructions },
  );

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: toolset.tools }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    const sendProgress = (token: string | number): Promise<void> =>
      extra.sendNotification({
        method: 'notifications/progress',
        params: { progressToken: token, progress: ++progress },
      });
    const ticker =
      progressToken === undefined ? undefined : setInterval(sendProgress, PROGRESS_EVERY_MS, progressToken);
    try {
      const result = await toolset.call({
        name: params.name,
        arguments: params.arguments ?? {},
        meta: params._meta ?? {},
        client: clientByMcpName(server.getClientVersion()?.name),
        signal: extra.signal,
        track: (onOutcome) => transport.track(extra.requestId, onOutcome),
      });
      return toolset.hasMarkers ? result : withoutFrames(result);
    } catch (error) {
      const marker = (codeOf(error) ?? 'error').toUpperCase();
      const text = `[${marker}] ${defuseMarkers(wordError(error, chooseLanguage()))}`;
      return { isError: true, content: [{ type: 'text', text }] };
    } finally {
      clearInterval(ticker);
    }
  });
  if (!toolset.standsAlone) server.oninitialized = () => setTimeout(() => link.start(), LINK_AFTER_MS);

  let leaving = false;
  const leave = (): void => {
    if (leaving) return;
    leaving = true;
    setTimeout(() => process.exit(0), EXIT_WITHIN_MS);
    // One turn of the loop first, for the answers to what the client wrote just before it left.
    setImmediate(() => void Promise.resolve(toolset.close?.()).finally(() => process.exit(0)));
  };
  // The SDK notices none of these, and would stay for as long as a wait is open.
  server.onclose = leave;
  process.stdin.on('end', leave).on('error', leave);
  process.stdout.on('error', leave);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, leave);

  await server.connect(transport);
}

/** What a terminal or a plugin prints must not pass for a message of the person's. */
function withoutFrames(result: CallToolResult): CallToolResult {
  const content = result.content.map((part) =>
    part.type === 'text' ? { ...part, text: defuseFrames(part.text) } : part,
  );
  return { ...result, content };
}

export interface ToolRequest {
  name: string;
  arguments: Record<string, unknown>;
  meta: Record<string, unknown>;
  client: Client;
  /** Aborts when the client cancels the call. */
  signal: AbortSignal;
  /** Asks to be told what becomes of this call's result. */
  track(onOutcome: OnOutcome): void;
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
