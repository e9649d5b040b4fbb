import type { Command } from 'commander';
import { joinSessions, keepSessionApart } from '../../core/api/joining.ts';
import { callHub } from '../hub.ts';
import { JSON_FLAG, type JsonOption, oneLine, tell } from '../output.ts';

interface Options extends JsonOption {
  keepApart?: boolean;
}

export function define(command: Command): void {
  command
    .description(
      'Joins the session that an agent started after losing its token to its earlier one, which keeps its queue, pause, budget, goal and history.',
    )
    .argument('<token>', 'the full token of the later session')
    .argument('[earlier]', 'the full token of the earlier one; by default, the one that it looks like')
    .option('--keep-apart', 'say instead that it is a chat of its own, and let it go on')
    .option(...JSON_FLAG)
    .action((token: string, into: string | undefined, options: Options) =>
      options.keepApart ? keepApart(token, options) : join(token, into, options),
    );
}

async function join(token: string, into: string | undefined, options: Options): Promise<void> {
  const { session } = await callHub(joinSessions, { token, into });
  const title = oneLine(session.title);
  await tell(
    options,
    { session },
    {
      en: `Joined. "${title}" goes on as ${session.token}${session.paused ? ', and is paused' : ''}.`,
      zh: `已合并。「${title}」以 ${session.token} 继续${session.paused ? '，目前已暂停' : ''}。`,
    },
  );
}

async function keepApart(token: string, options: Options): Promise<void> {
  const { session } = await callHub(keepSessionApart, { token });
  const title = oneLine(session.title);
  await tell(
    options,
    { session },
    { en: `"${title}" stays a chat of its own.`, zh: `「${title}」保持为独立的对话。` },
  );
}
