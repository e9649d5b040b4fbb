import type { Command } from 'commander';
import { pause } from '../../core/api/sessions.ts';
import { CONTROL_LABELS } from '../../core/wording/labels.ts';
import { callHub } from '../hub.ts';
import { JSON_FLAG, type JsonOption, tell } from '../output.ts';

export function define(command: Command): void {
  command
    .description(
      'Stops the automatic messages. The agents stay in their waits, and your own messages still arrive.',
    )
    .argument('[token]', 'the full token of a session; by default all, and triggers and new runs too')
    .option('--resume', 'lift the pause, and give a blocked session fresh budgets')
    .option(...JSON_FLAG)
    .action(async (token: string | undefined, options: JsonOption & { resume?: boolean }) => {
      const paused = !options.resume;
      const { stillPaused } = await callHub(pause, { token, paused });
      const left = stillPaused?.join(', ');
      const pausedWords = token
        ? { en: 'Paused.', zh: '已暂停。' }
        : { en: CONTROL_LABELS.en.allPaused, zh: CONTROL_LABELS.zh.allPaused };
      const resumedWords = left
        ? {
            en: `Resumed, except those that were paused or stopped singly: ${left}`,
            zh: `已恢复。单独暂停或停止的对话仍保持暂停：${left}`,
          }
        : { en: 'Resumed.', zh: '已恢复。' };
      await tell(options, { paused, stillPaused }, paused ? pausedWords : resumedWords);
    });
}
