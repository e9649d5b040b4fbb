// What the Chinese crawl goes through, in parts that run side by side.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { placeStandIn } from '../brain/brain.ts';
import { end, plan } from '../retention/support.ts';
import { png } from '../support/images.ts';
import { Project } from '../support/project.ts';
import { repository, write } from '../triggers/git.ts';
import type { Route } from './crawl.ts';
import { stageRequests } from './request-scene.ts';
import { stageChanges, stageScene } from './scene.ts';

interface Scene {
  pages: string[];
  /** For each dialog that must show, words that no other has. */
  dialogs: string[];
  /** The fields in which any text is right. */
  takeAnything?: string[];
  passes?: string[];
  /** Gives the starts besides the pages. */
  stage(hub, closedPort: number): Promise<Route['starts']>;
}

const inChat = (token, part) => [`session=${token}`, part];

export const SCENES: Record<string, Scene> = {
  chats: {
    pages: ['chats', 'requests', 'readiness'],
    dialogs: [
      ...[
        '新建对话',
        '按标题或 token 查找',
        '天没有活动',
        '删除「',
        '键盘快捷键',
        '新任务',
        '重命名',
        '结束「',
      ],
      ...['编辑排队中的消息', '附带的图片', '修改预算', '换到新对话框'],
    ],
    takeAnything: [
      '/回复',
      '编辑排队中的消息/编辑排队中的消息',
      '/拒绝的理由（可不填）',
      '/索引放在哪里？或自己输入回答',
    ],
    async stage(hub) {
      const tokens = await stageScene(hub, 'zh');
      const archived = await plan(hub, '旧对话');
      await end(hub, archived);
      await hub.post('/api/session/archive', { tokens: [archived] });
      const images = [{ mimeType: 'image/png', data: png(2, 2).toString('base64') }];
      await hub.reply(tokens.working, '截图', { images });
      const others = [...Object.values(tokens), await stageRequests(hub, 'zh')];
      return [inChat(tokens.working, '.app'), ...others.map((token) => inChat(token, '.chat-tabs'))];
    },
  },

  'goals, changes and tasks': {
    pages: ['report'],
    dialogs: [
      ...[
        '批准并开始',
        '没有工作区',
        '复制为 Markdown',
        '接受这些改动？',
        '放弃这个目标？',
        '工作区内的路径',
      ],
      ...['撤销到', '并删除分支', '动态'],
    ],
    takeAnything: ['/评论第行', '设定目标/下限'],
    async stage(hub) {
      const project = new Project(hub.makeFolder('shop'), {
        'rules.md': '规则',
        '购物_进行中_1.md': '- [ ] 退款',
      });
      const blocked = await hub.agent('退款', { workspace: project.commit().root });
      await hub.post('/api/goal', {
        token: blocked.token,
        text: '支持退款',
        verify: ['true'],
        protect: ['rules.md'],
      });
      await blocked.report('开始');
      project.write({ 'rules.md': '改过', '购物_进行中_1.md': '- [x] 退款' });
      blocked.report('做完了', { status: 'done' });

      const conversationId = randomUUID();
      const bare = await hub.agent('没有目录', { composerId: conversationId });
      await hub.post('/api/agent/hook', {
        kind: 'before-tool',
        client: 'claude',
        conversationId,
        toolName: 'Bash',
      });

      const result = JSON.stringify({ type: 'result', session_id: 'chat-1', result: '写好了。' });
      write(hub.root, 'agent', `#!/bin/sh\ncat > task\necho '${result}'`, 0o755);
      const spec = { agent: 'cursor-agent', binary: join(hub.root, 'agent'), folder: repository(hub) };
      const [task] = (await hub.post('/api/runs/queue', { ...spec, prompts: ['加购物车'], verify: ['true'] }))
        .runs;

      const changed = await stageChanges(hub, 'zh');
      await hub.until(blocked.token, ({ badge }) => badge === 'blocked');
      await hub.until(task.token, ({ badge }) => badge === 'done');
      return [
        inChat(blocked.token, '.status-bar, .details'),
        inChat(task.token, '.chat-foot > .callout'),
        inChat(changed, '.chat-tabs > [role=tablist], .changes'),
        inChat(bare.token, '.status-bar, .details'),
      ];
    },
  },

  'set-up': {
    pages: ['connect', 'settings'],
    dialogs: [
      '将要改动这些文件',
      '选择项目目录',
      'Cursor 把关 ·',
      '设置路径',
      '任何持有密钥',
      '在回复框输入',
      '连接 URI',
    ],
    takeAnything: ['设置路径/程序'],
    async stage(hub) {
      const project = hub.makeFolder('shop');
      await hub.post('/api/setup/install', { clients: ['cursor'], projects: [project] });
      await hub.run(['gate', 'on', '--project', project]);
      await hub.post('/api/brain', { port: 0, agentPath: placeStandIn(hub), enabled: true });
      // The tunnel has a form only while it is off.
      return [['page=phone', 'form']];
    },
  },

  'triggers, phone and terminals': {
    pages: ['triggers', 'phone', 'terminals'],
    dialogs: [
      ...['添加触发器', 'Webhook 已就绪', '历史 ·', '它的密钥、草稿', '添加机器人', '添加提醒', '免打扰时段'],
      ...[
        '它的密钥会被删除',
        '私聊把这个配对码',
        '代理地址',
        '用手机相机扫描',
        '新建终端',
        '关闭 dev',
        '关闭它打开的',
      ],
    ],
    passes: ['/api/channels/pair', '/api/devices/ticket', '/api/session/end'],
    async stage(hub, closedPort) {
      Object.assign(hub.env, { PCHAT_TERMINAL_BACKEND: 'pty' });
      await hub.restartHub();
      const [{ token }, target] = [await hub.agent('开发'), await hub.agent('发布')];
      await hub.post('/api/terminals/create', { name: 'dev', shell: 'sh', token });
      const trigger = { name: '部署', source: { type: 'webhook' }, target: { token: target.token } };
      const { id } = await hub.post('/api/triggers', trigger);
      // Its history has an event that was refused, with the reason.
      await end(hub, target.token);
      await hub.agent('巡检');
      await hub.post('/api/triggers/test', { id, text: '失败' });
      await hub.post('/api/triggers/listener', { address: { host: '127.0.0.1', port: 0 } });
      const apiUrl = `http://127.0.0.1:${closedPort}`;
      await hub.post('/api/channels', { service: 'telegram', token: '1:unused', apiUrl });
      await hub.post('/api/devices/tunnel', { origin: `https://127.0.0.1:${closedPort}`, port: 0 });
      return [inChat(token, '.chat-tools')];
    },
  },
};
