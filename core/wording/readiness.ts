// Before you leave: each risk as what would happen, and what to do about it.
import type { RiskAction } from '../api/readiness.ts';
import { type Localized, plural } from '../language.ts';
import type { Budget } from '../session/session.ts';

export type Worded = [text: string, fix: string];

const BUDGETS: Localized<Record<keyof Budget, string>> = {
  en: { maxRounds: 'rounds', maxMinutes: 'minutes', maxTokens: 'tokens' },
  zh: { maxRounds: '轮', maxMinutes: '分钟', maxTokens: '个 token' },
};

const en = {
  title: 'Before you leave',
  lead: 'What would stop each chat while you are away, and how to prevent it.',
  everyChat: 'Every chat',
  ready: 'Ready',
  count: (count: number) => plural(count, 'risk'),
  noChats: 'No chat has work left',
  actions: {
    install: 'Set up',
    budget: 'Raise it',
    dailyRounds: 'Raise it',
    open: 'Open the chat',
    resume: 'Resume',
    autocontinue: 'Turn it on',
    resumeAll: 'Resume all',
    keepAwake: 'Turn it on',
    channels: 'Add a phone',
    gate: 'Set up the gate',
  } satisfies Record<RiskAction['kind'], string>,
};

export const READINESS: Localized<typeof en> = {
  en,
  zh: {
    title: '离开之前',
    lead: '你不在时，各个对话可能因为什么停下，以及怎样避免。',
    everyChat: '所有对话',
    ready: '已就绪',
    count: (count) => `${count} 项隐患`,
    noChats: '没有还在进行的对话',
    actions: {
      install: '去配置',
      budget: '调高',
      dailyRounds: '调高',
      open: '打开对话',
      resume: '恢复',
      autocontinue: '开启',
      resumeAll: '全部恢复',
      keepAwake: '开启',
      channels: '设置手机',
      gate: '设置把关',
    },
  },
};

const risks = {
  allPaused: (): Worded => ['Pause all is in force.', 'Resume all.'],
  dailyRounds: (left: string): Worded => [
    `Only ${left} of today’s automatic rounds are left.`,
    'Raise the daily limit.',
  ],
  maySleep: (): Worded => ['The machine may go to sleep.', 'Turn on keeping it awake.'],
  cannotKeepAwake: (why: string): Worded => [
    `The machine may go to sleep, since the hub cannot keep it awake (${why}).`,
    'Turn sleep off in the system’s settings, unless this machine never sleeps.',
  ],
  nobodyTold: (): Worded => [
    'If a client asks for approval or an agent has a question, nobody away from this machine is told.',
    'Pair your phone, so that you can answer from there.',
  ],
  channelBroken: (why: string): Worded => [
    `Your phone cannot be reached: ${why}`,
    'Test the channel, or add it again.',
  ],
  quietHours: (from: string, to: string): Worded => [
    `From ${from} to ${to} your quiet hours hold back approvals and questions.`,
    'Let questions through the quiet hours.',
  ],
  toldOnly: (): Worded => [
    'Your alerts tell you of an approval or a question, but cannot answer it.',
    'Pair your phone, so that you can answer from there.',
  ],
  asking: (): Worded => ['It is waiting for your answer.', 'Answer it before you go.'],
  blocked: (): Worded => ['It is blocked.', 'Read why, and then resume it.'],
  paused: (): Worded => ['It is paused.', 'Resume it.'],
  off: (): Worded => [
    'It is OFF, and will not go on by itself.',
    'Repair it, or start it again in its client.',
  ],
  noAutocontinue: (): Worded => [
    'It stops at its next report, since nothing tells it to go on.',
    'Turn autocontinue on, with the automatic interval.',
  ],
  budget: (name: keyof Budget, left: string): Worded => [
    `Its budget has only ${left} ${BUDGETS.en[name]} left.`,
    'Raise the budget.',
  ],
  notSetUp: (client: string): Worded => [
    `${client} has none of our hooks, so nothing notices a prompt, an error or a turn that ends early.`,
    'Install them, and restart it.',
  ],
  outdated: (client: string): Worded => [
    `The setup of ${client} is out of date, so a prompt or an error may go unnoticed.`,
    'Update it, and restart it.',
  ],
  untrusted: (client: string): Worded => [
    `${client} skips our hooks until you trust them.`,
    `Trust them with /hooks in ${client}.`,
  ],
  noHooks: (client: string): Worded => [
    'No hook has fired in this chat, so nothing notices a prompt, an error or a turn that ends early.',
    `Restart ${client} and resume the chat. If that does not help, run the doctor.`,
  ],
  unknownClient: (client: string): Worded => [
    `We have no hooks for ${client}, so nothing notices a prompt, an error or a turn that ends early.`,
    'Let it run without asking, or use a client that has hooks.',
  ],
  noWaker: (): Worded => [
    'If its turn ends on an error or a usage limit, nothing can wake it.',
    'Claude Code, OpenCode and Codex on its app-server can be woken, and so can a headless run.',
  ],
  promptsShown: (client: string): Worded => [
    `If ${client} asks for approval, that can only be answered in its window.`,
    'Allow the commands that it needs there, before you go.',
  ],
  promptsUnseen: (client: string): Worded => [
    `If ${client} asks for approval, nobody is told.`,
    'Let it run everything, and turn on the gate for this project so that commands wait for you here.',
  ],
};

export const RISKS: Localized<typeof risks> = {
  en: risks,
  zh: {
    allPaused: () => ['已全部暂停。', '全部恢复。'],
    dailyRounds: (left) => [`今天的自动续跑只剩 ${left} 轮。`, '调高每日上限。'],
    maySleep: () => ['电脑可能会休眠。', '开启“不让电脑休眠”。'],
    cannotKeepAwake: (why) => [
      `电脑可能会休眠，因为 Hub 无法阻止（${why}）。`,
      '除非这台机器从不休眠，否则请在系统设置里关闭休眠。',
    ],
    nobodyTold: () => [
      '客户端请求授权或 Agent 提问时，不在电脑前就收不到通知。',
      '配对手机，就能在手机上回答。',
    ],
    channelBroken: (why) => [`联系不上你的手机：${why}`, '测试该渠道，或重新添加。'],
    quietHours: (from, to) => [
      `${from} 到 ${to} 是免打扰时段，授权请求和提问不会发出。`,
      '让提问不受免打扰限制。',
    ],
    toldOnly: () => ['提醒能告诉你有授权请求或提问，但不能用来回答。', '配对手机，就能在手机上回答。'],
    asking: () => ['它在等你回答。', '离开前先回答。'],
    blocked: () => ['它已受阻。', '查看原因，然后恢复。'],
    paused: () => ['它已暂停。', '恢复它。'],
    off: () => ['它已 OFF，不会自行继续。', '修复它，或在客户端里重新开始。'],
    noAutocontinue: () => ['它下次汇报后就会停下，因为没有消息让它继续。', '开启自动续跑，间隔选“自动”。'],
    budget: (name, left) => [`预算只剩 ${left} ${BUDGETS.zh[name]}。`, '调高预算。'],
    notSetUp: (client) => [
      `${client} 没有装我们的钩子，授权提示、错误和提前结束的回合都无人察觉。`,
      '安装钩子，然后重启它。',
    ],
    outdated: (client) => [
      `${client} 的接入配置需要更新，授权提示或错误可能无人察觉。`,
      '更新配置，然后重启它。',
    ],
    untrusted: (client) => [
      `在你信任之前，${client} 会跳过我们的钩子。`,
      `在 ${client} 里用 /hooks 信任它们。`,
    ],
    noHooks: (client) => [
      '这个对话里还没有钩子触发过，授权提示、错误和提前结束的回合都无人察觉。',
      `重启 ${client} 并恢复对话。仍不行就运行诊断。`,
    ],
    unknownClient: (client) => [
      `我们没有 ${client} 的钩子，授权提示、错误和提前结束的回合都无人察觉。`,
      '让它不经询问就运行，或换用有钩子的客户端。',
    ],
    noWaker: () => [
      '如果回合因错误或用量上限而结束，没有办法唤醒它。',
      'Claude Code、OpenCode、连着 app-server 的 Codex 和无头运行可以被唤醒。',
    ],
    promptsShown: (client) => [
      `${client} 请求授权时，只能在它的窗口里回答。`,
      '离开前，先在那里允许它需要的命令。',
    ],
    promptsUnseen: (client) => [
      `${client} 请求授权时，没有人会收到通知。`,
      '让它运行所有命令，并为这个项目开启把关，命令就会在这里等你决定。',
    ],
  },
};
