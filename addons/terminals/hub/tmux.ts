import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { exec } from '../../../host/exec.ts';
import { TERMINAL_LIMITS } from '../core/api.ts';
import { findProgram } from './backend.ts';
import { DEFAULT_SIZE, type Device, type DeviceListener, type Launch } from './device.ts';
import { SERVER_FLAGS, TmuxControl, type TmuxServer } from './tmux-control.ts';

const BYTES_PER_COMMAND = 256;
const PAINTED_SCROLLBACK = 1000;

const OPTIONS = {
  'history-limit': String(TERMINAL_LIMITS.scrollbackLines),
  // The server would otherwise remember each command, and so every key that we send.
  'message-limit': '0',
  'default-terminal': 'screen-256color',
  status: 'off',
};

/** tmux takes an argument that ends in `;` for the end of a command. */
const literal = (word: string): string => word.replace(/;$/, '\\;');

export async function startTmux(
  server: TmuxServer,
  id: string,
  launch: Launch,
  listener: DeviceListener,
): Promise<Device> {
  const options = Object.entries(OPTIONS).flatMap((option) => ['set-option', '-g', ...option, ';']);
  const variables = Object.entries(launch.env).map(([name, value]) => `${name}=${value}`);
  // Without TMUX, a `tmux` typed in the terminal means the person's own, as it does anywhere else.
  const withoutTmux = ['/usr/bin/env', '-u', 'TMUX', '-u', 'TMUX_PANE'];
  const shell = [...withoutTmux, ...variables, launch.program, ...launch.args];
  const size = ['-x', String(DEFAULT_SIZE.columns), '-y', String(DEFAULT_SIZE.rows)];
  const session = ['new-session', '-s', id, ...size, '-c', launch.cwd.replaceAll('#', '##'), ...shell];
  return connect(new TmuxControl(server, [...options, ...session.map(literal)], listener), id, listener);
}

export function rejoinTmux(server: TmuxServer, id: string, listener: DeviceListener): Promise<Device> {
  return connect(new TmuxControl(server, ['attach-session', '-E', '-t', `=${id}`], listener), id, listener);
}

function runTmux({ program, folder, env }: TmuxServer, command: string[]): Promise<unknown> {
  return exec(program, [...SERVER_FLAGS, ...command], { cwd: folder, env });
}

/** False only when tmux says so: after any other failure the shell may well be alive. */
export function hasSession(server: TmuxServer, id: string): Promise<boolean> {
  return runTmux(server, ['has-session', '-t', `=${id}`]).then(
    () => true,
    (error: { stderr?: string }) =>
      !/can't find session|no server running|No such file|no current target|server exited|no sessions/.test(
        error.stderr ?? '',
      ),
  );
}

async function connect(control: TmuxControl, id: string, listener: DeviceListener): Promise<Device> {
  await control.attached;
  const [first = ''] = await control.run(`list-panes -s -t '=${id}:' -F '#{pane_id} #{pane_pid}'`);
  const [pane, pid] = first.split(' ');
  control.pane = pane;
  void control.ended.then(listener.onEnd);

  return {
    pid: Number(pid),
    async write(text) {
      // Someone attached through tmux may be scrolling, and the keys would then go to tmux itself.
      const sent = [control.run(`copy-mode -q -t ${pane}`)];
      const bytes = Buffer.from(text);
      for (let from = 0; from < bytes.length; from += BYTES_PER_COMMAND) {
        const hex = bytes.toString('hex', from, from + BYTES_PER_COMMAND).replace(/../g, ' $&');
        sent.push(control.run(`send-keys -t ${pane} -H${hex}`));
      }
      await Promise.all(sent);
    },
    async capture() {
      const rows = await control.run(`capture-pane -p -J -S - -t ${pane}`);
      return rows.map((row) => row.trimEnd()).join('\n');
    },
    paint(show) {
      let modes = '';
      let cursor = '';
      const format = '#{cursor_x} #{cursor_y} #{alternate_on} #{keypad_cursor_flag}';
      control.ask(`display-message -p -t ${pane} '${format}'`, (_, [state = '']) => {
        const [x = 0, y = 0, alternate, cursorKeys] = state.split(' ').map(Number);
        modes = (alternate ? '\x1b[?1049h' : '') + (cursorKeys ? '\x1b[?1h' : '');
        cursor = `\x1b[m\x1b[${y + 1};${x + 1}H`;
      });
      control.ask(`capture-pane -p -e -S -${PAINTED_SCROLLBACK} -t ${pane}`, (error, rows) => {
        if (!error) show(modes + rows.join('\r\n') + cursor);
      });
    },
    resize({ columns, rows }) {
      control.ask(`refresh-client -C ${columns}x${rows}`);
    },
    async close() {
      control.ask(`kill-session -t '=${id}'`);
      await control.ended;
    },
    release: () => control.detach(),
  };
}

/** Ends a home's tmux terminals with no hub. Once its folder is deleted, nothing could reach them. */
export async function endTmuxOf(home: string): Promise<void> {
  const folder = join(home, 'terminals');
  const program = existsSync(folder) && (await findProgram('tmux', process.env));
  // It fails when no server is running.
  if (program) await runTmux({ program, folder, env: process.env }, ['kill-server']).catch(() => {});
}
