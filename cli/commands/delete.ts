import type { Command } from 'commander';
import { type DeletedSession, deleteSessions } from '../../core/api/retention.ts';
import { ApiError } from '../../core/errors.ts';
import type { Localized } from '../../core/language.ts';
import { callHub } from '../hub.ts';
import { confirm, JSON_FLAG, type JsonOption, oneLine, tell } from '../output.ts';

interface DeleteOptions extends JsonOption {
  olderThan?: string;
  dryRun?: boolean;
  yes?: boolean;
}

const WORDS = {
  nothing: { en: 'Nothing was deleted.', zh: '没有删除任何对话。' },
  would: { en: 'Would delete', zh: '将会删除' },
  did: { en: 'Deleted', zh: '已删除' },
  question: { en: 'Delete for good? There is no undo.', zh: '确定永久删除？无法撤销。' },
  either: { en: 'Give either tokens or --older-than.', zh: '请给出 token 或 --older-than，二者选一。' },
  days: {
    en: '--older-than takes a whole number of days, such as 90.',
    zh: '--older-than 需要整数天数，例如 90。',
  },
  unconfirmed: {
    en: 'Deleting cannot be undone. Add --yes to go ahead, or --dry-run to see what would go.',
    zh: '删除无法撤销。加上 --yes 执行，或加上 --dry-run 先看会删除哪些。',
  },
};

export function define(command: Command): void {
  command
    .description('Deletes ended or archived chats for good, with their history and attachments.')
    .argument('[tokens...]', 'the full tokens of the chats')
    .option('--older-than <days>', 'every ended or archived chat with no activity for that many days')
    .option('--dry-run', 'only list what would be deleted')
    .option('-y, --yes', 'do not ask')
    .option(...JSON_FLAG)
    .action(async (tokens: string[], options: DeleteOptions) => {
      const choice = choiceOf(tokens, options);
      const { sessions: found } = await callHub(deleteSessions, { ...choice, dryRun: true });
      if (options.dryRun) return tell(options, { sessions: found }, listing(WORDS.would, found));
      if (found.length === 0 || !(options.yes || (await isConfirmed(found, options))))
        return tell(options, { sessions: [] }, WORDS.nothing);
      const confirmed = found.map(({ token }) => token);
      const { sessions } = await callHub(deleteSessions, { ...choice, tokens: confirmed });
      await tell(options, { sessions }, listing(WORDS.did, sessions));
    });
}

function choiceOf(tokens: string[], { olderThan }: DeleteOptions) {
  if (olderThan === undefined && tokens.length > 0) return { tokens };
  if (olderThan === undefined || tokens.length > 0) throw new ApiError(400, 'invalid_input', WORDS.either);
  if (!/^\d+d?$/.test(olderThan)) throw new ApiError(400, 'invalid_input', WORDS.days);
  return { olderThanDays: Number.parseInt(olderThan, 10) };
}

function listing(lead: Localized, sessions: DeletedSession[]): Localized {
  const lines = sessions.map(({ token, title }) => `\n  ${token}  ${oneLine(title)}`).join('');
  return {
    en: `${lead.en} ${sessions.length} ${sessions.length === 1 ? 'chat' : 'chats'}.${lines}`,
    zh: `${lead.zh} ${sessions.length} 个对话。${lines}`,
  };
}

async function isConfirmed(sessions: DeletedSession[], options: DeleteOptions): Promise<boolean> {
  const answer = await confirm(options, listing(WORDS.would, sessions), WORDS.question);
  if (answer === undefined) throw new ApiError(400, 'not_confirmed', WORDS.unconfirmed);
  return answer;
}
