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
  busy: (name: string) =>
    `Terminal "${name}" is busy, so nothing was typed. Wait for it, send it input or Ctrl+C, or use another terminal. If a shell is waiting inside it, as after ssh, use exec with "nested".`,
  personTyping: (name: string) =>
    `Someone is typing in terminal "${name}", so nothing was typed. Try again shortly.`,
  noExec: (shell: string) => `exec works with bash, zsh, sh and cmd, not with ${shell}. Use send and read.`,
  unknown: (name: string, open: string[]) =>
    `There is no terminal "${name}". ${open.length > 0 ? `Open: ${open.join(', ')}.` : 'None is open.'}`,
  lost: (name: string) =>
    `Terminal "${name}" ended when the hub restarted, with all that ran in it. Create it again.`,
  exists: (name: string) => `A terminal "${name}" is already open.`,
};

export type Wording = typeof en;

const zh: Wording = {
  getTmux: (command) =>
    `未找到 tmux 3.2 或更新版本，终端会随 hub 停止而结束。如需保留，${command ? `可运行：${command}` : '请安装 tmux。'}`,
  stillRunning: (seconds) => `${seconds} 秒后仍在运行，命令不会被中断。可读取终端跟进，或发送输入、Ctrl+C。`,
  waitTimedOut: (seconds) => `${seconds} 秒内没有等到。`,
  noPrompt: 'shell 还没有出现提示符，暂时无法 exec。请读取终端：启动文件可能在等待回答，或启动了别的程序。',
  shellEnded: 'shell 已退出，终端随之关闭。',
  busy: (name) =>
    `终端「${name}」正忙，未输入任何内容。请等待、发送输入或 Ctrl+C，或换一个终端。如果里面是等待命令的 shell（如 ssh 之后），请在 exec 时加上 "nested"。`,
  personTyping: (name) => `有人正在终端「${name}」中打字，未输入任何内容。请稍后再试。`,
  noExec: (shell) => `exec 支持 bash、zsh、sh 和 cmd，不支持 ${shell}。请改用 send 和 read。`,
  unknown: (name, open) =>
    `没有名为「${name}」的终端。${open.length > 0 ? `现有：${open.join('、')}。` : '目前没有打开的终端。'}`,
  lost: (name) => `终端「${name}」及其中运行的程序已随 hub 重启而结束。请重新创建。`,
  exists: (name) => `终端「${name}」已存在。`,
};

export const WORDING: Localized<Wording> = { en, zh };
