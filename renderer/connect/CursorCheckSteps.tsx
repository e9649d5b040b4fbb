import { Copy } from 'lucide-react';
import { CHECK_STEPS, type CheckStep, type CursorCheck } from '../../core/api/cursor-check.ts';
import { START_PROMPT } from '../../core/wording/prompts.ts';
import { Button } from '../kit/Button.tsx';
import { CopyLine, copyText } from '../kit/Copy.tsx';
import { formatSpan } from '../kit/format.ts';
import { defineText, useLanguage } from '../kit/text.ts';
import { Item } from './ChecklistCard.tsx';

const useText = defineText({
  en: {
    steps: {
      waits: ['A chat waits for you', 'Install for Cursor above, restart it, and send this in a new chat:'],
      hooks: [
        'Cursor runs the hooks',
        'This comes with the first step. If it does not, the doctor below says why.',
      ],
      twoChats: ['Two chats answer', 'Start a second chat the same way. Then reply to each from this panel.'],
      callBack: ['A chat that ends its turn comes back', 'Send this to one chat from this panel:'],
      wakes: [
        'A resting chat is woken',
        'Turn a chat’s autocontinue off and leave it for five minutes. Then reply to it from this panel.',
      ],
      stop: [
        'Stop pauses the chat',
        'While a chat is working, press Stop in Cursor. It should stay stopped.',
      ],
    },
    endTurn: 'End your turn now, without calling any tool.',
    slowest: (span: string) => `slowest answer: ${span}`,
    rested: (span: string) => `longest rest: ${span}`,
    safe: 'The report has no chat text, paths or keys. If a step fails, send it to us with Cursor’s version.',
    copy: 'Copy the report',
  },
  zh: {
    steps: {
      waits: ['对话在等你', '在上方安装到 Cursor，重启它，然后在新对话里发送：'],
      hooks: ['Cursor 会运行钩子', '它会和第一步一起完成。如果没有，下方的诊断会说明原因。'],
      twoChats: ['两个对话都能回答', '用同样的方法再开一个对话，然后在这个面板里分别回复它们。'],
      callBack: ['结束回合的对话会自己回来', '在这个面板里向其中一个对话发送：'],
      wakes: ['休息中的对话能被唤醒', '关掉一个对话的自动续跑，放置五分钟，然后在这个面板里回复它。'],
      stop: ['Stop 会暂停对话', '趁对话正在工作时，在 Cursor 里按 Stop。它应当保持停止。'],
    },
    endTurn: '现在就结束你的回合，不要调用任何工具。',
    slowest: (span) => `最慢的回答：${span}`,
    rested: (span) => `最长的休息：${span}`,
    safe: '报告里没有对话内容、路径或密钥。如果有步骤没通过，请把它连同 Cursor 的版本发给我们。',
    copy: '复制报告',
  },
});

export default function CursorCheckSteps({ seen, report }: CursorCheck) {
  const text = useText();
  const toSend: Partial<Record<CheckStep, string>> = {
    waits: START_PROMPT[useLanguage()],
    callBack: text.endTurn,
  };
  return (
    <>
      <ol className="checklist">
        {CHECK_STEPS.map((step) => {
          const [title = '', how] = text.steps[step];
          const longestMs = seen[step]?.longestMs;
          const wordTime = step === 'wakes' ? text.rested : text.slowest;
          const time = longestMs === undefined ? '' : ` · ${wordTime(formatSpan(longestMs))}`;
          return (
            <Item key={step} done={!!seen[step]} title={title + time}>
              <small>{how}</small>
              {toSend[step] && <CopyLine value={toSend[step]} />}
            </Item>
          );
        })}
      </ol>
      <div className="row">
        <small className="row-text">{text.safe}</small>
        <Button small icon={Copy} onClick={() => copyText(report)}>
          {text.copy}
        </Button>
      </div>
    </>
  );
}
