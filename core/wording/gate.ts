import type { Localized } from '../language.ts';

/** What the person has to know when they turn the Cursor gate on. */
export const GATE_TERMS: Localized<string[]> = {
  en: [
    'Set Cursor to Run Everything (Settings > Agents), and restart it. Otherwise it goes on asking in its own window.',
    'Other projects are not gated. Run Everything holds for all of them, so there Cursor runs any command unasked.',
    'With no hub running, a command outside the allowlist is refused. If Persistent Chat’s data folder is deleted with a gate on, Cursor’s calls are refused in every project.',
    'A command that runs the project’s code, such as npm test, runs whatever the agent has written there, which could even turn the gate off.',
  ],
  zh: [
    '请把 Cursor 设为 Run Everything（Settings > Agents）并重启，否则它仍会在自己的窗口里询问。',
    '其他项目不受把关。Run Everything 对所有项目生效，所以在那里 Cursor 会不经询问运行任何命令。',
    'Hub 没有运行时，允许列表之外的命令一律拒绝。如果在把关开启时删除了 Persistent Chat 的数据文件夹，Cursor 在所有项目里的调用都会被拒绝。',
    '会运行项目代码的命令（如 npm test），也会运行 Agent 写在那里的任何内容，这甚至能关掉把关。',
  ],
};

export const gateOff = (project: string): Localized => ({
  en: `${project} is not gated any more. Take Cursor off Run Everything, or it runs any command there unasked.`,
  zh: `${project} 已不再把关。请关闭 Cursor 的 Run Everything，否则它会在那里不经询问运行任何命令。`,
});
