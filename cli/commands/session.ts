// The commands that control a session's loop: continue, pause, repair, join and end.
import type { Command } from 'commander';
import { listTerminals } from '../../addons/terminals/core/api.ts';
import { state } from '../../core/api/hub.ts';
import {
  askContinue,
  endSession,
  joinSessions,
  keepSessionApart,
  pause,
  repair,
} from '../../core/api/sessions.ts';
import type { SessionView } from '../../core/api/views.ts';
import { inEachLanguage } from '../../core/language.ts';
import { needsPaste } from '../../core/session/controls.ts';
import { wordUndelivered } from '../../core/wording/ending.ts';
import { CONTROL_LABELS } from '../../core/wording/labels.ts';
import { RESUME_PROMPT } from '../../core/wording/prompts.ts';
import { callHub } from '../hub.ts';
import { JSON_FLAG, type JsonOption, oneLine, tell } from '../output.ts';

export function defineContinue(command: Command): void {
  command
    .description(
      "Sends the mode's next message without its delay. Asking twice sends one; it never answers a question.",
    )
    .argument('<token>', 'the full token of the chat')
    .option(...JSON_FLAG)
    .action(async (token: string, options: JsonOption) => {
      const { queued } = await callHub(askContinue, { token });
      const words = queued
        ? { en: 'It goes out as soon as the agent can take it.', zh: 'Agent 一有空就会收到。' }
        : { en: 'Sent.', zh: '已发出。' };
      await tell(options, { queued }, words);
    });
}

export function definePause(command: Command): void {
  command
    .description(
      'Stops the automatic messages. The agents stay in their waits, and your own messages still arrive.',
    )
    .argument('[token]', 'the full token of a chat; by default all, and triggers and new runs too')
    .option('--resume', 'lift the pause, and give a blocked chat fresh budgets')
    .option(...JSON_FLAG)
    .action(async (token: string | undefined, options: JsonOption & { resume?: boolean }) => {
      const paused = !options.resume;
      const { stillPaused } = await callHub(pause, { token, paused });
      const left = stillPaused?.join(', ');
      const pausedWords = token
        ? { en: 'Paused.', zh: '已暂停。' }
        : inEachLanguage(CONTROL_LABELS, (labels) => labels.allPaused);
      const resumedWords = left
        ? {
            en: `Resumed, except those that were paused or stopped singly: ${left}`,
            zh: `已恢复。单独暂停或停止的对话仍保持暂停：${left}`,
          }
        : { en: 'Resumed.', zh: '已恢复。' };
      await tell(options, { paused, stillPaused }, paused ? pausedWords : resumedWords);
    });
}

const REPAIR_WORDS = {
  en: {
    paste: ({ title, clientLabel }: SessionView) =>
      `Paste this into the chat "${title}"${clientLabel ? ` in ${clientLabel}` : ''}:`,
    waking: ({ title }: SessionView) => `Waking "${title}".`,
    mode: 'Repair has switched to Turbo, with autocontinue on.',
    nothing: 'Nothing to repair.',
  },
  zh: {
    paste: ({ title, clientLabel }: SessionView) =>
      `请把这句话粘贴到${clientLabel ? ` ${clientLabel} 的` : ''}「${title}」：`,
    waking: ({ title }: SessionView) => `正在唤醒「${title}」。`,
    mode: '修复已切到直通，并打开了自动续跑。',
    nothing: '没有需要修复的对话。',
  },
};

export function defineRepair(command: Command): void {
  command
    .description(
      'Sets OFF chats to turbo with autocontinue, and leaves a continue for their next wait. It wakes each chat that can be woken, and for the others prints the line to paste there.',
    )
    .argument('[token]', 'the full token of a chat; by default all that are OFF and not paused or blocked')
    .option(...JSON_FLAG)
    .action(repairSessions);
}

async function repairSessions(token: string | undefined, options: JsonOption): Promise<void> {
  const { repaired } = await callHub(repair, { token });
  const { sessions, language } = await callHub(state, {});
  const chats = sessions.filter((session) => repaired.includes(session.token));
  const lines = inEachLanguage(REPAIR_WORDS, (words) => {
    const about = chats.map((chat) =>
      needsPaste(chat)
        ? `${oneLine(words.paste(chat))}\n  ${RESUME_PROMPT[language](chat.token)}`
        : oneLine(words.waking(chat)),
    );
    return chats.length > 0 ? [...about, words.mode].join('\n') : words.nothing;
  });
  await tell(options, { repaired }, lines);
}

export function defineJoin(command: Command): void {
  command
    .description(
      'Joins the chat that an agent started after losing its token to its earlier one, which keeps its queue, pause, budget, goal and history.',
    )
    .argument('<token>', 'the full token of the later chat')
    .argument('[earlier]', 'the full token of the earlier one; by default, the one that it looks like')
    .option('--keep-apart', 'say instead that it is a chat of its own, and let it go on')
    .option(...JSON_FLAG)
    .action((token: string, into: string | undefined, options: JsonOption & { keepApart?: boolean }) =>
      options.keepApart ? keepApart(token, options) : join(token, into, options),
    );
}

async function join(token: string, into: string | undefined, options: JsonOption): Promise<void> {
  const { session } = await callHub(joinSessions, { token, into });
  const title = oneLine(session.title);
  const words = {
    en: `Joined. "${title}" goes on as ${session.token}${session.paused ? ', and is paused' : ''}.`,
    zh: `已合并。「${title}」以 ${session.token} 继续${session.paused ? '，目前已暂停' : ''}。`,
  };
  await tell(options, { session }, words);
}

async function keepApart(token: string, options: JsonOption): Promise<void> {
  const { session } = await callHub(keepSessionApart, { token });
  const title = oneLine(session.title);
  const words = { en: `"${title}" stays a chat of its own.`, zh: `「${title}」保持为独立的对话。` };
  await tell(options, { session }, words);
}

export function defineEnd(command: Command): void {
  command
    .description('Ends a chat: its agent is told to stop waiting. The history is kept.')
    .argument('<token>', 'the full token of the chat')
    .option(...JSON_FLAG)
    .action(async (token: string, options: JsonOption) => {
      const { session, undelivered } = await callHub(endSession, { token });
      const { terminals } = await callHub(listTerminals, {});
      const left = terminals
        .filter((terminal) => terminal.token === token)
        .map(({ name }) => name)
        .join(', ');
      const close = `pchat term close-all --token ${token}`;
      const words = {
        en: `Ended ${oneLine(session.title)}.${wordUndelivered(undelivered, 'en')}${left && `\nStill open: ${left}. To close its terminals: ${close}`}`,
        zh: `已结束「${oneLine(session.title)}」。${wordUndelivered(undelivered, 'zh')}${left && `\n它的终端仍开着：${left}。要关闭请运行：${close}`}`,
      };
      await tell(options, { session, undelivered }, words);
    });
}
