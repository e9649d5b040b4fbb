import { ApiError } from '../../../core/errors.ts';
import type { Localized } from '../../../core/language.ts';

const en = {
  getTmux: (command?: string) =>
    `Terminals end when the hub stops, because tmux 3.2 or later was not found. To keep them, ${command ? `you can run: ${command}` : 'install tmux.'}`,
  stillRunning: (seconds: number) =>
    `Still running after ${seconds} s, and it goes on. Read the terminal to follow it, or send it input or Ctrl+C.`,
  waitTimedOut: (seconds: number) => `That did not happen within ${seconds} s.`,
  noPrompt:
    'The shell has shown no prompt yet, so exec cannot be used. Read the terminal: its start-up file may be asking something, or may have started another program.',
  shellEnded: 'The shell has exited, so the terminal is closed.',
};

export type Wording = typeof en;

const zh: Wording = {
  getTmux: (command) =>
    `未找到 tmux 3.2 或更新版本，终端会随 hub 停止而结束。如需保留，${command ? `可运行：${command}` : '请安装 tmux。'}`,
  stillRunning: (seconds) => `${seconds} 秒后仍在运行，命令不会被中断。可读取终端跟进，或发送输入、Ctrl+C。`,
  waitTimedOut: (seconds) => `${seconds} 秒内没有等到。`,
  noPrompt: 'shell 还没有出现提示符，暂时无法 exec。请读取终端：启动文件可能在等待回答，或启动了别的程序。',
  shellEnded: 'shell 已退出，终端随之关闭。',
};

export const WORDING: Localized<Wording> = { en, zh };

export const terminalClosed = (): ApiError =>
  new ApiError(409, 'terminal_closed', { en: en.shellEnded, zh: zh.shellEnded });
