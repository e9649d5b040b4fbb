import type { Command } from 'commander';
import { listTerminals } from '../../addons/terminals/core/api.ts';
import { endSession } from '../../core/api/sessions.ts';
import { wordUndelivered } from '../../core/wording/ending.ts';
import { callHub } from '../hub.ts';
import { JSON_FLAG, type JsonOption, oneLine, tell } from '../output.ts';

export function define(command: Command): void {
  command
    .description('Ends a session: its agent is told to stop waiting. The history is kept.')
    .argument('<token>', 'the full token of the session')
    .option(...JSON_FLAG)
    .action(async (token: string, options: JsonOption) => {
      const { session, undelivered } = await callHub(endSession, { token });
      const { terminals } = await callHub(listTerminals, {});
      const left = terminals
        .filter((terminal) => terminal.token === token)
        .map(({ name }) => name)
        .join(', ');
      const close = `pchat term close-all --token ${token}`;
      await tell(
        options,
        { session, undelivered },
        {
          en: `Ended ${oneLine(session.title)}.${wordUndelivered(undelivered, 'en')}${left && `\nStill open: ${left}. To close its terminals: ${close}`}`,
          zh: `已结束「${oneLine(session.title)}」。${wordUndelivered(undelivered, 'zh')}${left && `\n它的终端仍开着：${left}。要关闭请运行：${close}`}`,
        },
      );
    });
}
