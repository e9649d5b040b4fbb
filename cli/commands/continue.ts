import type { Command } from 'commander';
import { askContinue } from '../../core/api/sessions.ts';
import { callHub } from '../hub.ts';
import { JSON_FLAG, type JsonOption, tell } from '../output.ts';

export function define(command: Command): void {
  command
    .description(
      "Sends the mode's next message without its delay. Asking twice sends one; it never answers a question.",
    )
    .argument('<token>', 'the full token of the session')
    .option(...JSON_FLAG)
    .action(async (token: string, options: JsonOption) => {
      const { queued } = await callHub(askContinue, { token });
      const words = queued
        ? { en: 'It goes out as soon as the agent can take it.', zh: 'Agent 一有空就会收到。' }
        : { en: 'Sent.', zh: '已发出。' };
      await tell(options, { queued }, words);
    });
}
