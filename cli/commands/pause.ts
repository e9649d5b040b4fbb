import type { Command } from 'commander';
import { pause } from '../../core/api/sessions.ts';
import { callHub } from '../hub.ts';
import { JSON_FLAG, type JsonOption, tell } from '../output.ts';

export function define(command: Command): void {
  command
    .description(
      'Stops the automatic messages. The agents stay in their waits, and your own messages still arrive.',
    )
    .argument('[token]', 'the full token of a session; by default all')
    .option('--resume', 'lift the pause, and give a blocked session fresh budgets')
    .option(...JSON_FLAG)
    .action(async (token: string | undefined, options: JsonOption & { resume?: boolean }) => {
      const paused = !options.resume;
      await callHub(pause, { token, paused });
      await tell(
        options,
        { paused },
        paused ? { en: 'Paused.', zh: '已暂停。' } : { en: 'Resumed.', zh: '已恢复。' },
      );
    });
}
