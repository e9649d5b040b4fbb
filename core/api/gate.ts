import * as z from 'zod';
import type { Decision } from '../requests/request.ts';
import { textLike } from './parse.ts';
import { holdRequest } from './requests.ts';
import { route } from './route.ts';

export interface Gates {
  gates: { project: string; rules: string[] }[];
  /** Why Cursor does not ask the gate at all. */
  problem?: string;
}

/** The projects under the Cursor gate, each with its `rules` and any `problem`. Topic: `setup`. */
export const listGates = route<Gates>('GET /api/gates')({ input: z.object({}) });

const project = textLike(/^([\\/~]|[a-z]:)/i, 'must be a full path', '必须是完整路径');
const rules = z.array(z.string()).max(1000).optional();

/** Turns the gate on or off for a project, by its full path. 409 if Cursor would drop its `hooks.json`. */
export const switchGate = route('POST /api/gates/switch')({ input: z.object({ project, on: z.boolean() }) });

/** Edits the list of what the gate allows without asking. */
export const changeGateRules = route('POST /api/gates/rules')({
  input: z.object({ project, add: rules, remove: rules }),
});

/** Held until the person decides. Unlike any other request, it needs no session. */
export const holdAtGate = route<{ decision?: Decision }>('POST /api/agent/gate')({
  input: holdRequest.input.extend({ project }),
});
