import type { Localized } from '../../core/language.ts';
import type { ReportStatus } from '../../core/session/message.ts';

export interface DemoReport {
  prompt: string;
  status?: ReportStatus;
  nextStep?: string;
  options?: string[];
}

export interface Script {
  title: string;
  reports: DemoReport[];
}

const FIX = '```diff\n- setReady(true);\n+ await quote.refresh();\n+ setReady(true);\n```';

export const DEMO: Localized<{ scripts: Script[]; nothingLeft: string; heard(text: string): string }> = {
  en: {
    heard: (text) => `> You said: ${text}`,
    nothingLeft:
      'I am only a script, and I have run out of lines. Send "end persistent chat" to end this chat.',
    scripts: [
      {
        title: '[Scripted] Fix a flaky test',
        reports: [
          { prompt: '`checkout.spec.ts` fails in 3 of 20 runs.', nextStep: 'Trace one failing run' },
          {
            prompt: 'In the trace, the button is enabled before the price arrives.',
            nextStep: 'Read the submit handler',
          },
          { prompt: 'The handler never waits for the quote.', nextStep: 'Wait for it' },
          { prompt: `**The button now waits for the quote.**\n\n${FIX}`, nextStep: 'Run the suite 20 times' },
          {
            prompt: 'Fixed.\n\n| | runs | failures |\n|---|---|---|\n| before | 20 | 3 |\n| after | 20 | 0 |',
            status: 'done',
          },
        ],
      },
      {
        title: '[Scripted] Migrate the orders table',
        reports: [
          {
            prompt: 'The new schema is written, and passes on a copy of the data.',
            nextStep: 'Tidy the old migrations',
          },
          { prompt: 'Shall I delete the 21 old migration files?', options: ['Delete them', 'Keep them'] },
          {
            prompt: 'Done as you chose. Nothing automatic could have answered that for you.',
            status: 'done',
          },
        ],
      },
      {
        title: '[Scripted] Talk to me',
        reports: [
          { prompt: 'Type anything below. It reaches me as the result of my wait.', status: 'question' },
          {
            prompt: 'That came through the real MCP server. Send two at once, and watch the queue.',
            status: 'question',
          },
        ],
      },
    ],
  },
  zh: {
    heard: (text) => `> 你说：${text}`,
    nothingLeft: '我只是一段脚本，台词已经说完了。发送「结束持久对话」可以结束这个对话。',
    scripts: [
      {
        title: '[脚本] 修复不稳定的测试',
        reports: [
          { prompt: '`checkout.spec.ts` 跑 20 次会失败 3 次。', nextStep: '追踪一次失败的运行' },
          { prompt: '追踪显示：价格还没返回，按钮就已经可以点了。', nextStep: '阅读提交逻辑' },
          { prompt: '提交逻辑从不等待报价。', nextStep: '让它等待报价' },
          { prompt: `**按钮现在会等报价返回。**\n\n${FIX}`, nextStep: '把测试跑 20 次' },
          {
            prompt: '已修复。\n\n| | 运行 | 失败 |\n|---|---|---|\n| 修复前 | 20 | 3 |\n| 修复后 | 20 | 0 |',
            status: 'done',
          },
        ],
      },
      {
        title: '[脚本] 迁移订单表',
        reports: [
          { prompt: '新表结构已写好，在数据副本上验证通过。', nextStep: '整理旧的迁移文件' },
          { prompt: '21 个旧迁移文件是否删除？', options: ['删除', '保留'] },
          { prompt: '已按你的选择处理。这个问题不会被任何自动消息代答。', status: 'done' },
        ],
      },
      {
        title: '[脚本] 和我说句话',
        reports: [
          { prompt: '在下面随便输入点什么，它会作为挂起的结果送到我这里。', status: 'question' },
          { prompt: '这条消息经过了真正的 MCP 服务。试着连发两条，看看排队的效果。', status: 'question' },
        ],
      },
    ],
  },
};
