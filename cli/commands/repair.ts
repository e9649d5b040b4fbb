import type { Command } from 'commander';
import { state } from '../../core/api/hub.ts';
import { repair } from '../../core/api/sessions.ts';
import { RESUME_PROMPT } from '../../core/wording/prompts.ts';
import { callHub } from '../hub.ts';
import { JSON_FLAG, type JsonOption, oneLine, tell } from '../output.ts';

export function define(command: Command): void {
  command
    .description(
      'Sets OFF sessions to turbo with autocontinue, and leaves a continue for their next wait. Nothing can wake a chat whose turn is over, so it also prints the line to paste there.',
    )
    .argument('[token]', 'the full token of a session; by default all that are OFF and not paused or blocked')
    .option(...JSON_FLAG)
    .action(run);
}

async function run(token: string | undefined, options: JsonOption): Promise<void> {
  const { repaired } = await callHub(repair, { token });
  const { sessions, language } = await callHub(state, {});
  const chats = sessions.filter((session) => repaired.includes(session.token));
  const linesFor = (heading: (title: string, client: string | null) => string): string =>
    chats
      .map(
        ({ token, title, clientLabel }) =>
          `${oneLine(heading(title, clientLabel))}\n  ${RESUME_PROMPT[language](token)}`,
      )
      .join('\n');
  await tell(
    options,
    { repaired },
    {
      en:
        linesFor((title, client) => `Paste this into the chat "${title}"${client ? ` in ${client}` : ''}:`) ||
        'Nothing to repair.',
      zh:
        linesFor((title, client) => `请把这句话粘贴到${client ? ` ${client} 的` : ''}「${title}」：`) ||
        '没有需要修复的对话。',
    },
  );
}
