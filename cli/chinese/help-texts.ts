// The help in Chinese. help.test.ts fails for a text that has no translation, and for a translation of nothing.
import { CLIENTS } from '../../clients/clients.ts';

const INSTALLABLE = CLIENTS.flatMap(({ id, setUpWith }) => (setUpWith ? [] : id)).join('、');

/**
 * By command: its description under `about`, what stands between its options and its examples under `notes`,
 * and each argument and option under its name. Those that a command lacks come from the command above it.
 */
export const HELP_TEXTS: Record<string, Record<string, string>> = {
  pchat: {
    about: '可持续对话让多个 Agent 持续工作，集中在一个面板里，崩溃之后消息也还在。',
    token: '对话的完整 token',
    '--version': '显示版本',
    '--json': '输出一个 JSON 对象',
    '--yes': '不再询问',
    '--dry-run': '只显示会有什么改动，不实际执行',
    '--agent': '使用哪个 Agent CLI',
    '--model': '默认由 CLI 自己选择',
    '--binary': 'CLI 的位置（不在 PATH 里时）',
    '--permission': '默认 edit：可以修改自己工作树里的文件',
    '--folder': 'git 仓库里的一个文件夹，默认是当前文件夹',
    '--network': '只允许访问的域名，用逗号分隔；none 表示完全禁止',
    '--setup': '准备每个新工作树的命令，如 "npm ci"',
    '--verify': '通过之后才算完成的命令，可重复',
    '--protect': '其他不许改动的文件，可重复',
    '--no-protect': '什么都不保护，包括测试',
    '--allow': '只允许改动这些文件，可重复',
    '--env': '传入 Hub 的一个环境变量，可重复',
    '--mcp': '允许使用一个 MCP 服务器，可重复',
    '--resource': '同一时间只能给一次运行使用的资源，可重复',
    '--lease': '一个回合的最长时间，也是闲置工作树的保留时间，默认 2h',
    '--max-rounds': '自动回合数，默认 20',
    '--max-minutes': '时间预算',
    '--max-tokens': '未缓存 token 的预算',
    '--uri-env': '存放 URI 的环境变量',
    '--on': '默认全部',
  },
  install: {
    clients: `${INSTALLABLE}（默认：本机已有的）`,
    '--project': '为一个文件夹或 .code-workspace 文件里的所有对话开启循环',
    '--launcher': '只写入各客户端启动的那条命令',
    '--toolset': '同时添加 terminal 或 openclaw 工具，使用时仍需批准',
  },
  uninstall: {
    clients: `${INSTALLABLE}（默认：全部）`,
    '--project': '移除那里的规则，以及只为它接入的客户端',
    '--purge': '询问之后，同时停止 Hub，并删除所有对话和设置',
  },
  doctor: {
    token: '同时检查这个对话的连接',
    '--loop': '同时在临时 Hub 上测试排队、自动续跑和优化四步',
  },
  gate: {
    about: '在开启审批的项目里，Cursor 的命令和 MCP 调用都要等你批准，除非有规则允许。',
    '--project': '文件夹，或 .code-workspace 文件',
  },
  'gate list': { about: '显示开启审批的项目，以及各自的允许列表' },
  'gate on': { about: '为一个项目开启审批' },
  'gate off': { about: '关闭审批，并清除它的允许列表' },
  'gate allow': { about: '添加一条规则，写在引号里："npm test"、"git diff *" 或 "mcp:SERVER:TOOL"' },
  'gate remove': { about: '移除一条规则' },
  hook: {
    client: `${CLIENTS.flatMap(({ id, hooks }) => (hooks ? id : [])).join('、')} 之一`,
    '--wake': '回合结束后继续运行，以便叫醒对话',
    notes: '从标准输入读取一个事件，输出一个 JSON 对象。客户端会替你运行它。',
  },
  open: {
    about:
      '在浏览器里打开面板，并打印登录链接。没有 Hub 时会启动一个。\n通过 SSH 使用时，先转发端口：ssh -L 13458:127.0.0.1:13458 HOST',
    '--json': '只以 JSON 打印链接',
  },
  browser: { about: '列出已登录面板的浏览器，或让它们退出。' },
  'browser list': { about: '列出它们' },
  'browser revoke': { about: '让一个浏览器退出', '--all': '全部退出，并作废还没用过的链接' },
  device: { about: '通过你自己的 HTTPS 隧道在手机上打开面板，并让设备登录或退出。' },
  'device list': { about: '显示地址和设备' },
  'device on': { about: '为隧道的 HTTPS 地址打开一个端口', '--port': '隧道通向的端口（默认：13480）' },
  'device off': { about: '关闭该端口，并让所有设备退出' },
  'device add': { about: '显示一个二维码，供一台设备登录' },
  'device revoke': { about: '让一台设备退出', '--all': '全部退出，并作废还没用过的二维码' },
  demo: {
    about:
      '让三个脚本模拟的 Agent 通过真实的 MCP 连接一个专用的 Hub，并打开它的面板。\n不调用模型，也不碰你的数据。',
  },
  status: {
    about: '显示 Hub、各个对话，以及你离开后会让它们停下的问题。\nHub 没有运行时退出码为 1。',
    '--since': '改为显示晨报：给出时长（如 8h）或起点（如 22:30）',
    '--dismiss': '显示提示，并将它们关闭',
  },
  reply: {
    about: '以你的名义发一条消息。Agent 没有在等待时，消息会排队到它下次等待。',
    text: '消息内容；- 表示从标准输入读取',
    '--steer': '排到队列最前，在 Agent 当前的工具调用之后送达',
    '--image': '附上一张图片，可重复',
    '--id': '你给消息指定的 id，重试时不会重复发送',
  },
  requests: { about: '显示让客户端停下来等你的许可、提问和计划，最早的在前。' },
  answer: {
    about: '回答一个请求。无论在哪里回答，都以最先给出的为准。',
    id: '即“pchat requests”显示的 id',
    decision: 'always 还会添加所显示的规则',
    text: '拒绝的理由，或单个问题的答案',
    '--answer': '按顺序回答多个问题，可重复',
  },
  continue: {
    about: '不等延时，立即发出当前模式的下一条消息。\n连续要求两次也只发一条；它不会替你回答提问。',
  },
  pause: {
    about: '暂停自动消息。Agent 继续等待，你自己的消息照常送达。',
    token: '对话的完整 token；默认是全部对话，连同触发器和新的运行',
    '--resume': '解除暂停，并重置受阻对话的预算',
  },
  interrupt: { about: '在客户端允许的最早时刻打断 Agent，告诉你要等多久，并暂停对话。' },
  config: {
    about: '查看或修改 Hub 的设置；给出 token 时，则是那个对话的设置。',
    notes: `用于一个对话，或作为新对话的默认值：
  continueMode          standard（复盘）、turbo（直通）或 optimize（优化）
  sessionAutoContinue   on 或 off
  autoContinueDelayMs   发出自动消息之前的等待时间
  timedReplyIntervalMs  0，或一个间隔：按此间隔用保活消息代替模式的消息
  maxRounds, maxMinutes, maxTokens
                        你不在时可用的预算

只用于一个对话：
  customMode            .pchat/modes 或数据文件夹的 modes 里某个模式文件的名字；
                        设置 continueMode 会回到内置模式

只用于 Hub：
  language（auto、zh、en）、theme、sound、notifications、maxDailyRounds、maxIdleCalls、offAfterMs、requireKey、
  proxy（system、off 或一个地址）、retryDelayMs、maxImageMegabytes、removeOldImages、keepAwake`,
  },
  goal: {
    text: '要设定的目标',
    '--verify': '退出码必须为 0 的命令，可重复',
    '--floor': '输出里不许下降的一个数字，可重复',
    '--timeout': '每条命令的时限（默认 600）',
    '--max-retries': '连续失败多少次后受阻（默认 5）',
    '--approve': '批准 Agent 的提议',
    '--decline': '拒绝 Agent 的提议',
    '--accept': '保留让目标受阻的改动，并继续',
    '--cancel': '放弃目标',
    '--checklist': '跟踪这份 Markdown 任务清单',
    '--no-checklist': '不跟踪清单',
    '--audit': '列出各轮及其起因',
    notes: `验证命令以你的身份、在 Agent 的沙箱之外运行它写的代码。不给 --verify 时，使用项目自己的测试命令。
测试、这些命令运行的脚本和测试工具的配置都受保护；测试会先运行一次，以统计数量。
只给 token 时显示目标的状态；完成或受阻之后，则以 Markdown 显示结果卡片。`,
  },
  diff: {
    about: '打印对话开始以来，它的文件夹里的改动。',
    '--points': '改为列出它的还原点',
    '--from': '从这个还原点比较',
    '--to': '比较到这个还原点，而不是现在的文件',
    '--stat': '只列出文件，以及增删的行数',
  },
  undo: {
    about: '把对话的文件恢复到最近一次改动之前。已有的提交保持不变。',
    paths: '只恢复这些文件或文件夹，路径相对于项目文件夹',
    '--to': '回到这个还原点；start 表示最初',
  },
  repair: {
    about:
      '把 OFF 的对话设为直通并开启自动续跑，为它们的下次等待留一条“继续”。\n能叫醒的会被叫醒；其余的，会打印一句话供你粘贴过去。',
    token: '对话的完整 token；默认是所有 OFF 且没有暂停或受阻的对话',
  },
  join: {
    about:
      '把 Agent 丢失 token 后新开的对话并入早先的对话。\n早先那个的队列、暂停状态、预算、目标和记录都会保留。',
    token: '较晚那个对话的完整 token',
    earlier: '早先那个对话的完整 token；默认是看起来相符的那个',
    '--keep-apart': '改为确认它是独立的对话，并让它继续',
  },
  end: { about: '结束一个对话：通知它的 Agent 不再等待。记录会保留。' },
  export: {
    about: '打印整个对话，或把它写入文件。',
    '--format': '默认 md，除非输出文件以 .json 结尾',
    '--json': '等同于 --format json',
    '--output': '写入这个文件；新内容写完整之后才替换原文件',
  },
  delete: {
    about: '彻底删除已结束或已归档的对话，连同记录和附件。',
    tokens: '这些对话的完整 token',
    '--older-than': '所有这么多天没有活动的、已结束或已归档的对话',
  },
  term: {
    about: '在多个回合之间一直开着的终端。每条命令输出一个 JSON 对象。',
    '--json': '可以给出，但输出总是 JSON',
    '--name': '终端的名字',
  },
  'term create': {
    about: '打开一个终端',
    '--shell': '名字或路径（默认：bash，Windows 上是 cmd）',
    '--cwd': '起始文件夹（默认：当前文件夹）',
    '--background': '不打开窗口',
    '--token': '它所属的对话',
  },
  'term attach': { about: '查看终端并在其中输入，按 Ctrl+] 离开' },
  'term exec': {
    about: '运行一条命令，得到它的输出和退出码',
    '--cmd': '命令；- 表示从标准输入读取',
    '--timeout': '等待多久；超时后命令继续运行',
    '--nested': '在终端里正在等待的那个 shell 中运行，如 ssh 之后',
    '--max-chars': '只保留末尾；0 表示全部保留',
    '--output': '把输出写入文件',
  },
  'term read': {
    about: '读取最后几行，或新的输出',
    '--lines': '行数；0 表示全部',
    '--new': '只读上次 exec 或 read 之后的输出',
    '--wait': '先等这个正则表达式出现',
    '--until-done': '先等正在运行的命令结束',
    '--timeout': '等待多久',
    '--max-chars': '只保留末尾；0 表示全部保留',
    '--output': '把输出写入文件',
  },
  'term send': {
    about: '输入一行文字或按键，无论正在运行什么',
    '--text': '要输入的文字，之后会按回车',
    '--config': '从这个 JSON 文件里取文字',
    '--key': '它在文件里的路径，如 servers.db.password',
    '--press': '要按的键，如 Ctrl+C、Tab、Up 或 Enter',
    '--no-enter': '输入文字后不按回车',
  },
  'term list': { about: '列出打开的终端' },
  'term close': { about: '关闭一个终端，并结束其中运行的程序' },
  'term close-all': { about: '关闭这个数据文件夹的所有终端', '--token': '只关闭这个对话的' },
  'brain status': { about: '显示它是否在运行；没有运行时退出码为 1' },
  'brain start': { about: '开启它，此后随 Hub 一起运行' },
  'brain serve': { about: '不用 Hub，在前台运行' },
  'brain stop': { about: '停止并关闭它' },
  'brain restart': { about: '重启它，保留它的对话' },
  'brain log': { about: '打印日志的末尾', '--lines': '行数' },
  'brain key': { about: '打印它的 API 密钥' },
  'brain config': {
    about: '查看或修改它的设置',
    notes: `  agent              cursor-agent、claude 或 codex
  agentPath          程序的位置（不在 PATH 里时）
  workspace          它工作的文件夹
  port               18790
  skipApprovals      设为 on，任何调用方都能让它运行任何命令
  forwardThinking    off、content 或 reasoning_content
  instantResult      设为 off，长文本按每秒 200 个字符发送
  requestTimeoutMs, maxConcurrent
  allowedOrigins     可以调用它的网页，用逗号分隔
  passEnv            额外传给 Agent 的环境变量，用逗号分隔`,
  },
  'openclaw setup': {
    about: '把兼容 OpenAI 的接口设为 OpenClaw 的模型，并把 OpenClaw 的工具交给你的 Agent',
    '--agent': '接口背后的 CLI',
    '--primary': '要使用的模型（默认：询问，或 auto）',
    '--fallback': '依次尝试的备用模型，用逗号分隔',
    '--client': `还有谁获得这些工具：${INSTALLABLE}`,
    '--allow': '只提供这些工具；* 是通配符，单独使用则取消限制',
  },
  'openclaw upgrade': { about: '刷新模型和路径，保留已有的选择', '--yes': '允许降级' },
  'openclaw status': { about: '显示版本、模型和工具' },
  'openclaw doctor': { about: '检查两个方向的连接' },
  'openclaw uninstall': { about: '撤销接入' },
  run: {
    about: '不用终端，在独立的 git 工作树里运行 Agent CLI。它在面板里是一个对话。',
    notes: '“pchat run start --help”会列出新运行的全部选项。',
    '--wait': '显示它的活动，直到它需要你；没有完成则以失败退出',
  },
  'run start': {
    about: '开始一次运行；start 可以省略',
    task: '任务；- 表示从标准输入读取',
    '--title': '默认是任务的第一行',
  },
  'run queue': {
    about: '为每一行，或清单里每个未完成的条目，各启动一个任务',
    tasks: '这些行；- 表示从标准输入读取',
    '--in-order': '依次进行，每个都在前一个的改动之上继续',
  },
  'run merge': { about: '验收合并后的结果并合并；冲突会交回 Agent' },
  'run keep': { about: '结束任务，保留它的分支' },
  'run discard': { about: '结束任务，删除它的分支' },
  'run list': { about: '列出各次运行' },
  'run stop': { about: '结束它的回合和所有进程；已做的工作会保留' },
  'run resume': { about: '在原来的文件夹里，无界面地接着运行一个 OFF 的对话', '--permission': '默认 edit' },
  'run limit': { about: '设置同时运行的数量，最初为 3', count: '1 到 64' },
  trigger: {
    about: '有事发生时，叫醒一个对话，或开始一次无界面运行。',
    '--in': '一次，在这么久之后，如 1h',
    '--at': '一次，如 2030-01-31T09:00',
    '--every': '按间隔，如 15m',
    '--cron': '按时间表，如 "0 9 * * 1-5"',
    '--time-zone': '用于 --at 和 --cron，如 Asia/Shanghai；默认是本地时区',
    '--github': 'PR 上失败的检查、评审和评论',
    '--allow-forks': '也包括来自 fork 的 PR',
    '--allow-outsiders': '也包括没有写权限的作者',
    '--slack': '这个 id 的频道里的消息',
    '--thread': '只看这个 Slack 消息串',
    '--session': '把事件发给这个对话，不开始运行',
    '--webhook': '接收带签名的 Webhook；用于 GitHub 时代替轮询',
    '--secret-env': '存放 Webhook 密钥的环境变量；默认会生成一个密钥',
    '--token-env': '存放 GitHub 或 Slack token 的环境变量',
    '--poll': '多久查询一次 GitHub，默认 1m',
    '--api-url': 'GitHub Enterprise 或 GovSlack 的 API 地址',
    '--prompt': '你的指示，随每个事件一起发出',
    '--keyword': '只要含有其中某个词的事件，可重复',
    '--pattern': '只要与之匹配的事件',
    '--author': '只要这些作者，可重复',
    '--ignore-author': '忽略这些作者，可重复',
    '--max-runs-per-day': '默认 20',
  },
  'trigger list': { about: '列出触发器' },
  'trigger add': { about: '添加一个触发器' },
  'trigger shepherd': {
    about: '修复 PR 上失败的检查，只推送通过 --verify 的改动',
    'owner/repo#n': '要跟进的 PR',
  },
  'trigger edit': { about: '修改给出的项，其余不变', '--name': '新名字' },
  'trigger pause': { about: '不放行任何事件' },
  'trigger resume': { about: '解除暂停' },
  'trigger remove': { about: '移除一个触发器' },
  'trigger test': { about: '立即触发一次；工作会真的执行' },
  'trigger history': { about: '显示它的事件，以及各自的结果', '--limit': '显示最近的多少条' },
  'trigger listen': {
    about: '在另一个端口上接收 Webhook，该端口不提供别的服务',
    port: '端口，或 off',
    '--host': '监听的地址；默认值适合隧道',
  },
  'trigger drafts': { about: '显示跟进 PR 时起草的评论', '--post': '发表这一条', '--discard': '丢弃这一条' },
  channel: {
    about: '让你在手机的聊天软件里回答 Agent。',
    '--after': '需要你的事等多久才发送，默认 20s',
    '--quiet': '免打扰时段，如 23:00-07:00',
    '--except': '免打扰时段里照常发送的类型',
  },
  'channel list': { about: '列出渠道，以及各自的问题' },
  'channel add': {
    about: '添加一个机器人，并与它配对',
    '--api-url': '代替该服务自己的地址',
    '--token-env': '存放它的 token 的环境变量',
    '--app-id-env': '存放它的 appId 的环境变量',
    '--app-secret-env': '存放它的 appSecret 的环境变量',
    '--app-token-env': '存放它的 appToken 的环境变量',
  },
  'channel pair': { about: '解除已有的配对，并获取新的配对码' },
  'channel set': { about: '修改发送什么、何时发送', '--no-quiet': '取消免打扰时段' },
  'channel test': { about: '发一条测试消息' },
  'channel remove': { about: '移除一个渠道' },
  alert: { about: '对话提问、完成、受阻或变为 OFF 时，在别处通知你。' },
  'alert list': { about: '列出渠道' },
  'alert add': {
    about: '添加一个渠道',
    url: '主题或 Webhook 的地址',
    '--after': '对话需要你多久之后才通知，默认 1m',
    '--secret-env': '存放 ntfy token 或签名密钥的环境变量',
  },
  'alert test': { about: '发一条测试通知' },
  'alert remove': { about: '移除一个渠道' },
  backup: {
    about: '把所有对话、目标、触发器和设置写入一个文件，不含密钥。',
    file: '新文件，或要替换的旧备份；格式是 .tar.gz',
  },
  restore: {
    about: '用备份替换这个数据文件夹里的数据。恢复后，对话和触发器处于暂停状态。',
    file: '由“pchat backup”生成',
    '--mirror': '从 MongoDB 镜像恢复，而不是从文件',
    '--force': '停止正在运行的 Hub，并替换较新的数据；被替换的数据留在数据文件夹里',
  },
  mirror: { about: '在 MongoDB 里保存一份数据副本。“pchat restore --mirror”可以恢复它。' },
  'mirror status': { about: '显示它落后多少；出错时退出码为 1' },
  'mirror on': { about: '开启镜像；带密码的 URI 请用 --uri-env 给出' },
  'mirror off': { about: '关闭镜像并清除 URI；副本保留' },
  'mirror copies': { about: '列出数据库里的副本，每个数据文件夹一份' },
  'mirror forget': { about: '从数据库里彻底删除一份副本' },
  serve: {
    about:
      '不用托盘应用运行 Hub，按 Ctrl+C 退出。它会接管旧版本的 Hub。\nPCHAT_PORT 指定端口（默认 13458，0 表示任意），PCHAT_HOME 指定数据文件夹。',
    '--open': '在浏览器里打开面板',
  },
  restart: {
    about: '换成当前版本的无界面 Hub。Agent 继续等待，待处理的请求会保留。\n不在 tmux 里的终端会结束。',
  },
  stop: { about: '退出 Hub。等待中的 Agent 会结束回合，对话和队列都会保留。\n不在 tmux 里的终端会结束。' },
  mcp: {
    about: '在标准输入输出上提供 MCP。由 Agent 客户端运行，“pchat install”会配置好。',
    '--toolset': '要提供的工具',
    notes: `PCHAT_HOLD_MS          一次等待保持多久之后续期
PCHAT_AUTOSTART=0      从不启动 Hub
PCHAT_URL, PCHAT_KEY   使用 SSH 转发后面的 Hub`,
  },
};
