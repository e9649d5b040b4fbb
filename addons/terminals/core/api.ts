import * as z from 'zod';
import { textLike } from '../../../core/api/parse.ts';
import { route } from '../../../core/api/route.ts';

export const TERMINAL_LIMITS = {
  /** Open terminals. */
  terminals: 50,
  /** A command. */
  commandBytes: 1024 * 1024,
  /** A text that is typed into a terminal. */
  inputBytes: 64 * 1024,
  /** Each terminal's latest output, kept in memory for `exec` and for reading what is new. */
  keptBytes: 8 * 1024 * 1024,
  /** Lines of scrollback. */
  scrollbackLines: 10_000,
  /** The longest timeout of a call. */
  timeoutMs: 24 * 60 * 60_000,
} as const;

/** The topic of the `changed` event. */
export const TERMINALS_TOPIC = 'terminals';

export type TerminalBackend = 'tmux' | 'pty';

export interface TerminalView {
  name: string;
  backend: TerminalBackend;
  shell: string;
  /** Where it started. */
  cwd: string;
  pid: number;
  /** Seconds since 1970. */
  created: number;
  /** Someone is watching, in the panel or through `pchat term attach`. */
  attached: boolean;
  /** The session whose agent opened it. */
  token: string | null;
}

export interface TerminalOutput {
  output: string;
  /** A command or a program holds the terminal. */
  running: boolean;
  /** Of the last command, once it has finished. */
  exitCode?: number;
  /** The start of the output is missing. */
  truncated?: true;
  /** Whether the pattern that was waited for came. */
  matched?: boolean;
  warning?: string;
}

// A name reaches file paths, tmux targets and AppleScript, so it holds nothing that any of them interprets.
const name = textLike(
  /^[\p{L}\p{N}_][\p{L}\p{N}_-]{0,63}$/u,
  'must be 1 to 64 letters, digits, "_" or "-", and not start with "-"',
  '必须是 1 到 64 个字母、数字、“_”或“-”，且不以“-”开头',
);
const timeoutMs = z.number().min(0).max(TERMINAL_LIMITS.timeoutMs).default(10_000);
const count = z.number().int().min(0);
const cells = z.coerce.number().int().min(2).max(1000).optional();

function post<Output extends object>(action: string) {
  return <Input extends z.ZodType>(input: Input) => route<Output>(`POST /api/terminals/${action}`)({ input });
}

/** The open terminals. Topic: `terminals`. */
export const listTerminals = route<{
  terminals: TerminalView[];
  /** How many of them stopping the hub would end. */
  endsWithHub: number;
}>('GET /api/terminals')({ input: z.object({}) });

/** What a new terminal would run on. `note` says how to get tmux, where that would help. */
export const terminalBackend = route<{ backend: TerminalBackend; note?: string }>(
  'GET /api/terminals/backend',
)({ input: z.object({}) });

/** Opens a terminal. `path` is its PATH. */
export const createTerminal = post<{ terminal: TerminalView; note?: string }>('create')(
  z.object({
    name,
    shell: z.string().min(1).max(4096).optional(),
    cwd: z.string().min(1).max(4096).optional(),
    /** Where to start when neither `cwd` nor the session names a folder. */
    fallbackCwd: z.string().max(4096).optional(),
    /** The caller's PATH. Without it the shell gets that of the person's login shell. */
    path: z.string().max(32_768).optional(),
    token: z.string().max(100).optional(),
    /** The client's conversation id, which stands in for `token`. */
    composerId: z.string().max(200).optional(),
  }),
);

/** Runs a command, and gives its `output`, and its `exitCode` unless it is still `running`. */
export const execInTerminal = post<TerminalOutput>('exec')(
  z.object({
    name,
    cmd: textLike(/^[^\0]*$/, 'must not contain NUL', '不能包含 NUL 字符'),
    timeoutMs,
    maxChars: count.default(0),
    /** The program that holds the terminal is itself a shell at its prompt, as after `ssh`. */
    nested: z.boolean().default(false),
  }),
);

/** Gives the last lines as `output`, or what is new. `matched` says whether the pattern `wait` came. */
export const readTerminal = post<TerminalOutput>('read')(
  z.object({
    name,
    lines: count.default(30),
    maxChars: count.default(2000),
    new: z.boolean().default(false),
    wait: z.string().min(1).max(1000).optional(),
    untilDone: z.boolean().default(false),
    timeoutMs,
  }),
);

/** Types into whatever is running. */
export const sendToTerminal = post<object>('send')(
  z.object({
    name,
    text: z.string().optional(),
    /** Pressed after the text. */
    keys: z.array(z.string().max(20)).max(100).default([]),
    /** By default Enter follows a text that comes without keys. */
    enter: z.boolean().optional(),
    /** Keeps the text out of the shell's history, should it land at a prompt. */
    secret: z.boolean().default(false),
  }),
);

/** Keystrokes from a live view, passed on as they are. */
export const typeInTerminal = post<object>('input')(z.object({ name, data: z.string() }));

/** A stream of raw bytes: the screen, then all that follows. A size resizes the terminal meanwhile. */
export const watchTerminal = route('GET /api/terminals/live')({
  input: z.object({ name, columns: cells, rows: cells }),
});

/** Closes a terminal. */
export const closeTerminal = post<object>('close')(z.object({ name }));

/** Closes all terminals, or those that one chat opened. */
export const closeTerminals = post<{ closed: string[] }>('close-all')(
  z.object({ token: z.string().optional() }),
);
