// The help of the commands that a beginner meets. That of the others stays in English, but for its summary.
import type { Command } from 'commander';
import { CLIENTS } from '../clients/clients.ts';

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
    '--launcher': '只写入各客户端启动的那条命令',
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
    '--since': '改为显示晨报：给出时长（如 8h）或起点（如 22:30）',
    '--dismiss': '显示提示，并将它们关闭',
  },
  doctor: {
    about: '逐段检查从客户端到 Hub 的链路，并给出修复方法。',
    token: '同时检查这个对话的连接',
    '--loop': '同时在临时 Hub 上测试排队、自动续跑和优化四步',
  },
  restart: {
    about: '换成当前版本的无界面 Hub。Agent 继续等待，待处理的请求会保留。不在 tmux 里的终端会结束。',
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
