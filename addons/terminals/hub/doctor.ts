import { HubUnreachable } from '../../../host/hub-client.ts';
import { check, pass } from '../../../hub/lib/doctor-check.ts';
import { terminalBackend } from '../core/api.ts';

export const terminalCheck = check(
  {
    id: 'terminals',
    title: { en: 'Terminals', zh: '终端' },
    fix: { en: 'Install tmux 3.2 or later.', zh: '请安装 tmux 3.2 或更新版本。' },
  },
  async ({ hub }) => {
    const answer = await hub.call(terminalBackend, {}).catch((error: unknown) => {
      if (!(error instanceof HubUnreachable)) throw error; // Another check reports that.
    });
    if (!answer) return undefined;
    if (answer.backend === 'tmux')
      return pass({ en: 'tmux: they outlive the hub', zh: 'tmux：hub 停止后仍然保留' });
    await (await import('./pty.ts')).loadPty();
    if (answer.note) return pass(`PTY. ${answer.note}`);
    return pass({ en: 'PTY: they end when the hub stops', zh: 'PTY：随 hub 停止而结束' });
  },
);
