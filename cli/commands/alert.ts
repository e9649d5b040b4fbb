import { Argument, type Command, Option } from 'commander';
import * as routes from '../../core/api/channels.ts';
import { NEED_KINDS, type Need } from '../../core/session/needs.ts';
import { formatDuration } from '../../core/triggers/duration.ts';
import { callHub } from '../hub.ts';
import { duration, fromVariable, subcommandsOf } from '../options.ts';
import { type JsonOption, languageFor, oneLine, report, tell } from '../output.ts';
import { wordKinds } from './channel.ts';

interface AddOptions extends JsonOption {
  on?: Need['kind'][];
  after?: number;
  secretEnv?: string;
}

const NONE = {
  en: 'No alert channels. See "pchat alert --help".',
  zh: '还没有提醒渠道，请看“pchat alert --help”。',
};

export function define(alert: Command): void {
  const command = subcommandsOf(alert, 'list');
  alert
    .description('Tells you elsewhere when a chat has a question, is done, is blocked or goes OFF.')
    .addHelpText(
      'after',
      '\nExample:\n  pchat alert add ntfy https://ntfy.example/my-topic --on question blocked',
    );

  command('list', 'show the channels').action(async (options: JsonOption) => {
    const { channels } = await callHub(routes.listAlerts, {});
    const language = await languageFor(options);
    const lines = channels.map(({ id, service, host, kinds, afterMs, problem = '' }) => {
      const [sends, time] = [wordKinds(kinds, language), formatDuration(afterMs)];
      const words = {
        en: `${service} at ${host}: ${sends}, after ${time}.`,
        zh: `${service}（${host}）：${sends}，${time} 后发送。`,
      };
      return oneLine(`${id} ${words[language]} ${problem}`);
    });
    report(options, { channels }, lines.join('\n') || NONE[language]);
  });

  command('add', 'add a channel')
    .addArgument(new Argument('<service>').choices(routes.ALERT_SERVICES))
    .argument('<url>', "the topic's or the webhook's address")
    .addOption(new Option('--on <kinds...>', 'by default all').choices(NEED_KINDS))
    .option('--after <time>', 'how long a chat must have needed you; by default 1m', duration)
    .option('--secret-env <name>', 'the variable that holds an ntfy token, or a signing secret', fromVariable)
    .action(async (service: routes.AlertService, url: string, options: AddOptions) => {
      const { on: kinds, after: afterMs, secretEnv: secret } = options;
      const { id } = await callHub(routes.addAlert, { service, url, kinds, afterMs, secret });
      const test = `pchat alert test ${id}`;
      const words = { en: `Added ${id}. Try it with "${test}".`, zh: `已添加 ${id}。可用“${test}”试一试。` };
      await tell(options, { id }, words);
    });

  command('test <id>', 'send a test alert').action(async (id: string, options: JsonOption) =>
    tell(options, await callHub(routes.testAlert, { id }), { en: 'Sent.', zh: '已发出。' }),
  );
  command('remove <id>', 'remove a channel').action(async (id: string, options: JsonOption) =>
    tell(options, await callHub(routes.removeAlert, { id }), { en: 'Removed.', zh: '已移除。' }),
  );
}
