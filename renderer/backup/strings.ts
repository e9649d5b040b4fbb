import { defineText } from '../kit/text.ts';

export const useBackupText = defineText({
  en: {
    title: 'Backup',
    lead: 'A backup holds your chats, goals, triggers and settings. Saved secrets stay behind, but not one typed into a chat.',
    file: 'To a file',
    fileHint: 'Run this in a terminal. "pchat restore FILE" brings it back.',
    mirror: 'MongoDB mirror',
    mirrorHint: 'Keeps a copy in your own database, about a second behind.',
    states: { off: 'Off', synced: 'Up to date', behind: 'Catching up', failing: 'Not writing' },
    behind: (span: string) => `${span} behind`,
    copy: (id: string) => `copy ${id}`,
    setUp: 'Set up',
    change: 'Change',
    turnOff: 'Turn off',
    uri: 'Connection URI',
    uriHint:
      'It stays on this machine and is never shown again. Whoever can read the database can read your chats.',
  },
  zh: {
    title: '备份',
    lead: '备份包含对话、目标、触发器和设置，不含已保存的密钥，但对话里写过的内容都在。',
    file: '备份到文件',
    fileHint: '在终端里运行。用“pchat restore FILE”恢复。',
    mirror: 'MongoDB 镜像',
    mirrorHint: '在你自己的数据库里保留一份副本，延迟约一秒。',
    states: { off: '未开启', synced: '已同步', behind: '同步中', failing: '无法写入' },
    behind: (span) => `落后 ${span}`,
    copy: (id) => `副本 ${id}`,
    setUp: '设置',
    change: '更改',
    turnOff: '关闭',
    uri: '连接 URI',
    uriHint: '只保存在本机，之后不再显示。能读取这个数据库的人就能看到你的对话。',
  },
});
