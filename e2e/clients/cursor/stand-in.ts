// Cursor cannot be run here. This behaves as its documentation and its users' reports say that it does.
import { randomUUID } from 'node:crypto';

/** How the stand-in reaches us: through real processes, or straight into a hub on a fake clock. */
export interface CursorPorts {
  /** One MCP server for every chat. */
  callTool(name: string, args: object): Promise<string>;
  /** Runs each hook that is configured for the payload's event, and gives what each printed. */
  runHooks(payload: object): Promise<object[]>;
  after(delayMs: number, run: () => void): () => void;
}

interface Behaviour {
  /** A call is given up on at this age, and the server is not told. */
  limitMs: number;
  /** One call at a time, over all chats. */
  serial: boolean;
}

const mcpCall = (server: string, tool_name: string, args: object) => ({
  ...{ tool_name, tool_input: JSON.stringify(args) },
  ...{ mcp_server_name: server, command: server },
});

export class CursorStandIn {
  modelCalls = 0;
  timeOuts = 0;
  readonly #ports: CursorPorts;
  readonly #behaviour: Behaviour;
  #line: Promise<unknown> = Promise.resolve();

  constructor(ports: CursorPorts, behaviour: Behaviour) {
    this.#ports = ports;
    this.#behaviour = behaviour;
  }

  /** The result's text, or undefined after a time-out. */
  #send(name: string, args: object): Promise<string | undefined> {
    const send = () =>
      new Promise<string | undefined>((resolve, reject) => {
        const cancel = this.#ports.after(this.#behaviour.limitMs, () => {
          this.timeOuts += 1;
          resolve(undefined);
        });
        this.#ports.callTool(name, args).then(resolve, reject).finally(cancel);
      });
    if (!this.#behaviour.serial) return send();
    const result = this.#line.then(send);
    this.#line = result.catch(() => {});
    return result;
  }

  /** One chat, with the things that its model and its user can do. */
  openTab(root = '/c:/code/我的 项目') {
    const id = randomUUID();
    const turn = { generation_id: randomUUID(), loop_count: 0 };
    const run = (hook_event_name: string, fields: object) =>
      this.#ports.runHooks({
        ...{ conversation_id: id, session_id: id, generation_id: turn.generation_id, hook_event_name },
        ...{ cursor_version: '3.18.25', workspace_roots: [root], transcript_path: null },
        ...fields,
      });
    const fire = async (event: string, fields: object) =>
      (await run(event, fields)).flatMap(
        (answer) => answer.followup_message ?? answer.reason ?? answer.additional_context ?? [],
      );
    /** What the model is told when a hook denies the call, which is `user_message` whatever the docs say. */
    const refusal = async (event: string, fields: object) =>
      (await run(event, fields)).find(({ permission }) => permission === 'deny')?.user_message;

    /** With Cursor on Run Everything. Gives the refusal, or `ran`. `second` is the tool's own event, if it has one. */
    const attempt = async (tool_name: string, tool_input: object, second?: [string, object]) => {
      const call = { tool_name, tool_input, tool_use_id: randomUUID() };
      const denied =
        (await refusal('preToolUse', call)) ??
        (second && (await refusal(second[0], { ...second[1], tool_use_id: call.tool_use_id })));
      if (!denied && second) await run(second[0].replace('before', 'after'), second[1]);
      if (denied) await fire('postToolUseFailure', { ...call, failure_type: 'permission_denied' });
      else await fire('postToolUse', { ...call, tool_output: '{}' });
      return denied ?? 'ran';
    };

    return {
      id,
      submit: (prompt: string, composer_mode = 'agent') => {
        Object.assign(turn, { generation_id: randomUUID(), loop_count: 0 });
        return fire('beforeSubmitPrompt', { prompt, composer_mode, attachments: [] });
      },
      /** Gives the follow-up messages. */
      endTurn: (status = 'completed') => {
        this.modelCalls += 1;
        return fire('stop', { status, loop_count: turn.loop_count++ });
      },
      /** Gives what the hooks added to the result. */
      useShell: async (running?: Promise<unknown>) => {
        this.modelCalls += 1;
        const call = {
          tool_name: 'Shell',
          tool_input: { command: 'make' },
          tool_use_id: randomUUID(),
          cwd: '',
        };
        await fire('preToolUse', call);
        await running;
        return fire('postToolUse', { ...call, tool_output: '{"exitCode":0}' });
      },
      attempt,
      runCommand: (command: string, cwd = '') =>
        attempt('Shell', { command, cwd }, ['beforeShellExecution', { command, cwd, sandbox: false }]),
      callOtherServer: (server: string, tool: string, args = {}) =>
        attempt(`MCP:${tool}`, args, ['beforeMCPExecution', mcpCall(server, tool, args)]),
      /** A subagent has an id of its own, no link to its parent, and no prompt or stop. Gives what `work` gave. */
      delegate: async (work) => {
        const call = { tool_name: 'Task', tool_input: { prompt: 'Look.' }, tool_use_id: randomUUID() };
        await fire('preToolUse', call);
        const result = await work(this.openTab(root));
        await fire('postToolUse', { ...call, tool_output: '{}' });
        return result;
      },
      callTool: async (name: string, args: object) => {
        this.modelCalls += 1;
        const call = { tool_name: `MCP:${name}`, tool_input: args, tool_use_id: randomUUID() };
        // It can fire twice for one call.
        const [first] = await Promise.all([refusal('preToolUse', call), refusal('preToolUse', call)]);
        const denied = first ?? (await refusal('beforeMCPExecution', mcpCall('persistent-chat', name, args)));
        if (denied) return denied;
        const text = await this.#send(name, args);
        const output = JSON.stringify({ content: [{ type: 'text', text }] });
        if (text !== undefined) await run('afterMCPExecution', mcpCall('persistent-chat', name, args));
        if (text === undefined) await fire('postToolUseFailure', { ...call, failure_type: 'timeout' });
        else await fire('postToolUse', { ...call, tool_output: output });
        return text;
      },
    };
  }
}

export type Tab = ReturnType<CursorStandIn['openTab']>;
