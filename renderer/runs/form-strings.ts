import { defineText } from '../kit/text.ts';

export const useRunFormText = defineText({
  en: {
    agent: 'Agent',
    folder: 'Folder of the git repository',
    setup: 'Set-up command',
    verify: 'Verify commands, one a line',
    grants: 'Permissions and limits',
    permission: 'Permission',
    permissions: { read: 'Read only', edit: 'Edit its worktree', full: 'Everything, unasked' },
    model: 'Model',
    env: "The hub's variables to pass on",
    resources: 'Resources that it needs to itself',
    maxRounds: 'Automatic turns',
  },
  zh: {
    agent: 'Agent',
    folder: 'git 仓库的文件夹',
    setup: '准备命令',
    verify: '验收命令，每行一条',
    grants: '权限与限额',
    permission: '权限',
    permissions: { read: '只读', edit: '修改自己的工作树', full: '全部，不再询问' },
    model: '模型',
    env: '要传入的 Hub 环境变量',
    resources: '需要独占的资源',
    maxRounds: '自动轮数',
  },
});
