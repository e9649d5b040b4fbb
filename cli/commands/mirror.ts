import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { type MirrorStatus, mirrorStatus, setMirror } from '../../core/api/mirror.ts';
import { inEachLanguage } from '../../core/language.ts';
import { BACKUP_WORDS } from '../../core/wording/backup.ts';
import { wordMirror } from '../../core/wording/mirror.ts';
import { copiesText, type UriOption, uriOf, withUriOption } from '../backup/database.ts';
import { callHub } from '../hub.ts';
import { subcommandsOf, usage } from '../options.ts';
import { type JsonOption, tell } from '../output.ts';

/** A little longer than the driver looks for a server. */
const FIRST_NEWS_MS = 7000;

type Options = JsonOption & UriOption;

const loadSource = () => import('../../hub/backup/mirror/source.ts');

function show(options: JsonOption, mirror: MirrorStatus): Promise<void> {
  if (mirror.state === 'failing') process.exitCode = 1;
  const result = process.exitCode ? { mirror, ok: false } : { mirror };
  return tell(options, result, wordMirror(mirror, Date.now()));
}

async function turnOn(given: string | undefined, options: Options): Promise<void> {
  const uri =
    given ??
    options.uriEnv ??
    usage({
      en: 'Give the URI, or with --uri-env the variable that holds it.',
      zh: '请给出 URI，或用 --uri-env 指定存放它的环境变量。',
    });
  let { mirror } = await callHub(setMirror, { uri });
  for (const end = Date.now() + FIRST_NEWS_MS; !mirror.syncedAt && !mirror.problem && Date.now() < end; ) {
    await sleep(100);
    ({ mirror } = await callHub(mirrorStatus, {}));
  }
  await show(options, mirror);
}

export function define(mirror: Command): void {
  const command = subcommandsOf(mirror, 'status');
  mirror
    .description('Keeps a copy of your data in MongoDB. "pchat restore --mirror" brings it back.')
    .addHelpText('after', '\nExample:\n  pchat mirror on --uri-env MONGODB_URI');

  command('status', 'show how far behind it is; exits with 1 when it fails').action(
    async (options: Options) => show(options, (await callHub(mirrorStatus, {})).mirror),
  );
  withUriOption(command('on [uri]', 'turn it on; give a URI with a password by --uri-env')).action(turnOn);
  command('off', 'turn it off and forget the URI; the copy stays').action(async (options: Options) =>
    show(options, (await callHub(setMirror, { uri: null })).mirror),
  );

  withUriOption(command('copies', 'list the copies in the database, one for each home')).action(
    async (options: Options) => {
      const { withDatabase, listCopies } = await loadSource();
      const copies = await withDatabase(await uriOf(options), listCopies);
      const said = inEachLanguage(BACKUP_WORDS, (words) => copiesText(copies, words) || words.noCopies);
      await tell(options, { copies }, said);
    },
  );
  withUriOption(command('forget <copy>', 'delete a copy from the database, for good')).action(
    async (id: string, options: Options) => {
      const { withDatabase, forgetCopy } = await loadSource();
      await withDatabase(await uriOf(options), (database) => forgetCopy(database, id));
      await tell(options, {}, { en: 'Deleted.', zh: '已删除。' });
    },
  );
}
