export interface Size {
  columns: number;
  rows: number;
}

export const DEFAULT_SIZE: Size = { columns: 200, rows: 50 };

export interface Launch {
  program: string;
  args: string[];
  cwd: string;
  /** Added to the hub's own environment. */
  env: Record<string, string>;
}

export interface DeviceListener {
  onOutput(bytes: Buffer): void;
  /** The shell has gone, or our connection to it has. */
  onEnd(): void;
}

/** A screen with a shell behind it: a tmux session, or a PTY in this process. */
export interface Device {
  pid: number;
  write(text: string): Promise<void>;
  /** The scrollback and the screen as plain text. */
  capture(): Promise<string>;
  /** Calls `show` with what draws the screen, exactly between the output before it and the output after. */
  paint(show: (drawing: string) => void): void;
  resize(size: Size): void;
  /** Ends the shell. */
  close(): Promise<void>;
  /** The hub is stopping. */
  release(): void;
}

/** What describes the hub or the terminal that started it, and would mislead programs in a new one. */
const NOT_INHERITED = /^(TMUX|TMUX_PANE|ELECTRON_RUN_AS_NODE|PCHAT_KEY|PCHAT_URL|COLUMNS|LINES|TERM_\w+)$/;

export function inheritedEnv(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const kept = Object.fromEntries(Object.entries(env).filter(([name]) => !NOT_INHERITED.test(name)));
  // An app started from the desktop has no locale, and a shell without one mangles Chinese.
  if (env.LANG || env.LC_ALL || env.LC_CTYPE || process.platform === 'win32') return kept;
  return { ...kept, LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8' };
}
