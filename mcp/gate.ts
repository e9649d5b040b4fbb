// `pchat gate check`, the hook of the Cursor gate. Unlike `pchat hook`, it refuses the call whenever it is in doubt.
import { randomUUID } from 'node:crypto';
import { refusal } from '../clients/cursor/client.ts';
import { type Allowlists, lastGated, noteGated, readAllowlists } from '../clients/cursor/gate/allowlists.ts';
import { gatedProject, judge } from '../clients/cursor/gate/judge.ts';
import { type Payload, text } from '../clients/hooks/protocol.ts';
import type { holdAtGate } from '../core/api/gate.ts';
import type { InputOf, OutputOf } from '../core/api/route.ts';
import { messageOf } from '../core/errors.ts';
import { homeFolder } from '../host/home.ts';
import { holdAtHub } from '../host/hub-post.ts';
import { whenParentExits } from '../host/parent.ts';
import { finish, readPayload } from './hook-io.ts';

/** Time enough for a hub to restart. */
const RECONNECT_MS = 25_000;

const notAsked = (why: string): object =>
  refusal(`Persistent Chat's gate could not get the user's approval: ${why}. Do not work around this.`);

/** A damaged file stops every call in the gated projects, and none in the others. */
async function allowlistsFor(payload: Payload, home: string): Promise<Allowlists> {
  try {
    const lists = readAllowlists(home);
    // The person may have added a project by hand.
    await noteGated(home, lists).catch(() => {});
    return lists;
  } catch (error) {
    const projects = lastGated(home);
    if (!projects || gatedProject(payload, projects)) throw error;
    return {};
  }
}

async function check(): Promise<object> {
  const payload = await readPayload();
  const home = homeFolder();
  // Cursor sometimes leaves the list empty.
  payload.workspace_roots = [payload.workspace_roots, process.env.CURSOR_PROJECT_DIR].flat();
  const held = judge(payload, { lists: await allowlistsFor(payload, home), home, program: __dirname });
  if (!held) return {};
  const input: InputOf<typeof holdAtGate> = {
    ...held,
    key: randomUUID(),
    client: 'cursor',
    conversationId: text(payload.conversation_id),
    workspace: held.project,
    toolUseId: text(payload.tool_use_id),
  };
  const answer = await holdAtHub<OutputOf<typeof holdAtGate>>('/api/agent/gate', input, {
    giveUpMs: RECONNECT_MS,
  });
  if (!answer?.decision) return notAsked(answer ? 'the request was closed' : 'its hub is not running');
  const { decision, text: reason } = answer.decision;
  if (decision === 'allow' || decision === 'always') return {};
  return refusal(`The user denied this: ${reason}`);
}

whenParentExits(() => finish(notAsked('Cursor has stopped waiting')));
check().then(finish, (error: unknown) => finish(notAsked(messageOf(error))));
