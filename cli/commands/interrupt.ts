import type { Command } from 'commander';
import { interrupt } from '../../core/api/activity.ts';
import { STOPS_AT } from '../../core/wording/activity.ts';
import { callHub } from '../hub.ts';
import { JSON_FLAG, type JsonOption, tell } from '../output.ts';

export function define(command: Command): void {
  command
    .description('Stops the agent as soon as its client allows, says how soon that is, and pauses the chat.')
    .argument('<token>', 'the full token of the chat')
    .option(...JSON_FLAG)
    .action(async (token: string, options: JsonOption) => {
      const { stops } = await callHub(interrupt, { token });
      await tell(options, { stops }, STOPS_AT[stops]);
    });
}
