/** What a client has just asked the model. */
export interface Turn {
  /** Counts from 0. */
  step: number;
  /** The text of the result of the model's last tool call, or '' if its last reply was no call. */
  toolResult: string;
  /** All the text since the model's last reply: prompts, tool results and what hooks added. */
  heard: string;
  /** The tools that the model can call directly, by the names that the client gave them. */
  tools: string[];
  /** The whole request. */
  body: unknown;
}

/** Tokens to report for one reply. `input` does not include `cached`. */
export interface Usage {
  input: number;
  cached: number;
  output: number;
}

export type Reply = { usage?: Partial<Usage> } & (
  | /** Says this and ends the turn. */ { say: string }
  | /** Calls a tool of an MCP server, by default `persistent-chat`. */ {
      call: string;
      args?: object;
      server?: string;
    }
  | /** Calls one of the client's own tools. */ { builtIn: string; args?: object; namespace?: string }
  | /** Answers with this HTTP error. */ { fail: number; headers?: Record<string, string>; error?: object }
);

/** Plays the model. Giving no reply says "Done." and ends the turn. */
export type Script = (turn: Turn) => Reply | undefined | Promise<Reply | undefined>;

/** A script that takes one entry for each step: a reply, or a script of its own. */
export function inOrder(...entries: (Reply | Script)[]): Script {
  return (turn) => {
    const entry = entries[turn.step];
    return typeof entry === 'function' ? entry(turn) : entry;
  };
}
