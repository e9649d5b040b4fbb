// The list of commands, and the help of those that a beginner meets. The rest of the help stays in English.
import type { Command } from 'commander';
import { CLIENTS } from '../clients/clients.ts';

const SUMMARIES: Record<string, string> = {
  install: '接入 Agent 客户端',
  uninstall: '撤销接入',
  doctor: '检查安装，并给出修复方法',
  hook: '回应客户端的一个钩子事件',
  open: '打开面板，必要时启动 Hub',
  browser: '列出已登录的浏览器，或让它们退出',
  demo: '用脚本模拟的 Agent 演示整个循环',
  status: '查看 Hub 和各个对话',
  reply: '给一个对话发消息',
  continue: '立即发出下一条自动消息',
  pause: '暂停或恢复自动消息',
  config: '查看或修改设置',
  goal: '查看或设定对话的目标和需求清单',
  repair: '让 OFF 的对话重新跑起来',
  join: '把一个对话并入它的 Agent 早先的对话',
  end: '彻底结束一个对话',
  delete: '删除已结束的对话及其记录',
  export: '把对话导出为 Markdown 或 JSON',
  backup: '把数据备份到一个文件',
  restore: '从备份恢复',
  mirror: '把数据持续同步到 MongoDB',
  term: '在多轮对话之间一直开着的终端',
  brain: '把 Agent CLI 当作兼容 OpenAI 的模型',
  openclaw: '把 OpenClaw 接到大脑，并把它的工具交给 Agent',
  run: '在独立的工作树里无界面运行 Agent',
  trigger: '用定时器、Webhook、GitHub 和 Slack 叫醒 Agent',
  alert: '对话需要你时，在别处提醒你',
  serve: '在前台运行 Hub',
  stop: '退出 Hub，并放行正在等待的 Agent',
  mcp: 'MCP 服务器，由客户端启动',
};

/** By command: its description under `about`, and each argument and option under its name. */
const DETAILS: Record<string, Record<string, string>> = {
  pchat: {
    about: '可持续对话让多个 Agent 持续工作，集中在一个面板里，崩溃之后消息也还在。',
    '--version': '显示版本',
  },
  install: {
    about: '接入 Agent 客户端。原有的配置文件会先备份。',
    clients: `${CLIENTS.flatMap(({ id, loadInstaller }) => (loadInstaller ? id : [])).join('、')}（默认：本机已有的）`,
    '--project': '为一个文件夹或 .code-workspace 文件里的所有对话开启循环',
    '--toolset': '同时添加 terminal 或 openclaw 工具，使用时仍需批准',
    '--dry-run': '只显示改动，不修改文件',
  },
  open: {
    about:
      '在浏览器里打开面板，并打印登录链接。没有 Hub 时会启动一个。\n通过 SSH 使用时，先转发端口：ssh -L 13458:127.0.0.1:13458 HOST',
    '--json': '只以 JSON 打印链接',
  },
  status: {
    about: '显示 Hub，以及每个对话各一行。Hub 没有运行时退出码为 1。',
    '--dismiss': '显示提示，并将它们关闭',
  },
  doctor: {
    about: '逐段检查从客户端到 Hub 的链路，并给出修复方法。',
    token: '同时检查这个对话的连接',
    '--loop': '同时在临时 Hub 上测试排队、自动续跑和优化四步',
  },
  stop: { about: '退出 Hub。等待中的 Agent 会结束回合，对话和队列都会保留。不在 tmux 里的终端会结束。' },
  serve: {
    about:
      '不用托盘应用运行 Hub，按 Ctrl+C 退出。它会接管旧版本的 Hub。\nPCHAT_PORT 指定端口（默认 13458，0 表示任意），PCHAT_HOME 指定数据文件夹。',
    '--open': '在浏览器里打开面板',
  },
};

const TITLES: Record<string, string> = {
  'Usage:': '用法：',
  'Arguments:': '参数：',
  'Options:': '选项：',
  'Commands:': '命令：',
};

export function putHelpInChinese(program: Command): void {
  program.helpCommand('help [command]', '显示某个命令的帮助');
  for (const command of [program, ...program.commands]) {
    command.summary(SUMMARIES[command.name()] ?? command.summary());
    const words = DETAILS[command.name()];
    if (words) translate(command, { '--json': '输出一个 JSON 对象', ...words });
  }
}

function translate(command: Command, words: Record<string, string>): void {
  command
    .description(words.about ?? command.description())
    .helpOption('-h, --help', '显示帮助')
    .configureHelp({ styleTitle: (title) => TITLES[title] ?? title });
  for (const argument of command.registeredArguments)
    argument.description = words[argument.name()] ?? argument.description;
  for (const option of command.options) option.description = words[option.long ?? ''] ?? option.description;
}
