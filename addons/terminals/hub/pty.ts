import { SerializeAddon } from '@xterm/addon-serialize';
import { ApiError, messageOf } from '../../../core/errors.ts';
import { TERMINAL_LIMITS } from '../core/api.ts';
import { DEFAULT_SIZE, type Device, type DeviceListener, type Launch } from './device.ts';
import { newScreen, textOfRows } from './screen.ts';

/** With more than this still to draw, the program has to wait, as it would for a real terminal. */
const MAX_UNDRAWN_CHARS = 64 * 1024;
const PAINTED_SCROLLBACK = 1000;
const KILL_AFTER_MS = 2000;

export async function loadPty(): Promise<typeof import('@lydell/node-pty')> {
  try {
    return (await import('@lydell/node-pty')).default;
  } catch (error) {
    const cause = messageOf(error).split('\n')[0];
    const fix = 'Install tmux 3.2 or later, or reinstall Persistent Chat with its optional dependencies.';
    throw new ApiError(501, 'no_terminal_backend', {
      en: `@lydell/node-pty could not be loaded (${cause}). ${fix}`,
      zh: `无法加载 @lydell/node-pty（${cause}）。请安装 tmux 3.2 或更新版本，或连同可选依赖重新安装可持续对话。`,
    });
  }
}

/** A shell on a PTY that this process holds, and that ends with it. */
export async function startPty(
  launch: Launch,
  env: NodeJS.ProcessEnv,
  listener: DeviceListener,
): Promise<Device> {
  const pty = (await loadPty()).spawn(launch.program, launch.args, {
    name: 'xterm-256color',
    cols: DEFAULT_SIZE.columns,
    rows: DEFAULT_SIZE.rows,
    cwd: launch.cwd,
    env: { ...env, ...launch.env },
  });
  const screen = newScreen(DEFAULT_SIZE.columns, TERMINAL_LIMITS.scrollbackLines);
  const serializer = new SerializeAddon();
  screen.loadAddon(serializer);
  // The screen's answers to queries, such as where the cursor is. Some programs hang without them.
  screen.onData((answer) => pty.write(answer));

  let undrawnChars = 0;
  pty.onData((chunk) => {
    undrawnChars += chunk.length;
    if (undrawnChars > MAX_UNDRAWN_CHARS) pty.pause();
    screen.write(chunk, () => {
      undrawnChars -= chunk.length;
      if (undrawnChars <= MAX_UNDRAWN_CHARS / 2) pty.resume();
      listener.onOutput(Buffer.from(chunk));
    });
  });

  let exited = false;
  const ended = new Promise<void>((resolve) => {
    pty.onExit(() => {
      exited = true;
      screen.write(' ', resolve); // After the output that is still to be drawn.
    });
  }).then(listener.onEnd);

  return {
    pid: pty.pid,
    write: async (text) => pty.write(text),
    async capture() {
      const { active } = screen.buffer;
      return textOfRows(active, 0, active.length);
    },
    paint: (show) => show(serializer.serialize({ scrollback: PAINTED_SCROLLBACK })),
    resize({ columns, rows }) {
      if (exited) return;
      pty.resize(columns, rows);
      screen.resize(columns, rows);
    },
    async close() {
      if (!exited) pty.kill();
      // Windows takes no signal, and has ended the console already.
      const force = setTimeout(() => process.platform === 'win32' || pty.kill('SIGKILL'), KILL_AFTER_MS);
      await ended;
      clearTimeout(force);
    },
    release() {
      if (!exited) pty.kill();
    },
  };
}
