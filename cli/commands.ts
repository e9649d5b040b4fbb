import type { Command } from 'commander';

interface CommandEntry {
  summary: string;
  load(): Promise<{ define(command: Command): void }>;
}

export const COMMANDS: Record<string, CommandEntry> = {
  install: { summary: 'set up agent clients', load: () => import('./commands/install.ts') },
  uninstall: { summary: 'undo an install', load: () => import('./commands/uninstall.ts') },
  doctor: { summary: 'check the install, and say how to fix it', load: () => import('./commands/doctor.ts') },
  hook: { summary: "answer one of a client's hook events", load: () => import('./commands/hook.ts') },
  open: { summary: 'open the panel, starting the hub if need be', load: () => import('./commands/open.ts') },
  browser: {
    summary: 'list or sign out the browsers that are signed in',
    load: () => import('./commands/browser.ts'),
  },
  demo: {
    summary: 'watch scripted agents run the loop, in a scratch home',
    load: () => import('./commands/demo.ts'),
  },
  status: { summary: 'show the hub and its sessions', load: () => import('./commands/status.ts') },
  reply: { summary: 'send a message to a session', load: () => import('./commands/reply.ts') },
  continue: { summary: 'send the next automatic message now', load: () => import('./commands/continue.ts') },
  pause: {
    summary: 'stop the automatic messages, or resume them',
    load: () => import('./commands/pause.ts'),
  },
  config: {
    summary: "show or change the settings, or one session's",
    load: () => import('./commands/config.ts'),
  },
  goal: { summary: "show or set a session's goal and checklist", load: () => import('./commands/goal.ts') },
  repair: { summary: 'get OFF sessions going again', load: () => import('./commands/repair.ts') },
  join: {
    summary: 'join a session to the earlier one of its agent',
    load: () => import('./commands/join.ts'),
  },
  end: { summary: 'end a session for good', load: () => import('./commands/end.ts') },
  export: { summary: 'print a conversation as Markdown or JSON', load: () => import('./commands/export.ts') },
  delete: {
    summary: 'delete ended sessions, with their history',
    load: () => import('./commands/delete.ts'),
  },
  term: {
    summary: 'terminals that stay open between turns',
    load: () => import('../addons/terminals/cli/command.ts'),
  },
  brain: {
    summary: 'serve an agent CLI as an OpenAI-compatible model',
    load: () => import('../addons/brain/cli/command.ts'),
  },
  openclaw: {
    summary: 'connect OpenClaw to the brain, and its tools to your agent',
    load: () => import('../addons/openclaw/cli/command.ts'),
  },
  run: {
    summary: 'run an agent headless, in a worktree of its own',
    load: () => import('./commands/run.ts'),
  },
  trigger: {
    summary: 'wake agents on timers, webhooks, GitHub and Slack',
    load: () => import('./commands/trigger.ts'),
  },
  alert: { summary: 'hear elsewhere when a session needs you', load: () => import('./commands/alert.ts') },
  backup: { summary: 'write your data to one file', load: () => import('./commands/backup.ts') },
  restore: { summary: 'bring a backup back', load: () => import('./commands/restore.ts') },
  mirror: { summary: 'keep a copy of your data in MongoDB', load: () => import('./commands/mirror.ts') },
  serve: { summary: 'run the hub in the foreground', load: () => import('./commands/serve.ts') },
  stop: { summary: 'quit the hub and release the waiting agents', load: () => import('./commands/stop.ts') },
  mcp: {
    summary: 'the MCP server on stdio, which agent clients start',
    load: () => import('./commands/mcp.ts'),
  },
};
