import { Argument, type Command, Option } from 'commander';
import * as routes from '../../core/api/channels.ts';
import { NEED_KINDS, type Need } from '../../core/session/needs.ts';
import { formatDuration } from '../../core/triggers/duration.ts';
import { callHub } from '../hub.ts';
import { duration, fromVariable, subcommandsOf } from '../options.ts';
import { type JsonOption, oneLine, report } from '../output.ts';

interface AddOptions extends JsonOption {
  on?: Need['kind'][];
  after?: number;
  secretEnv?: string;
}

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
    const lines = channels.map(({ id, service, host, kinds, afterMs, problem = '' }) =>
      oneLine(
        `${id} ${service} at ${host}: ${kinds.join(', ')}, after ${formatDuration(afterMs)}. ${problem}`,
      ),
    );
    report(options, { channels }, lines.join('\n') || 'No alert channels. See "pchat alert --help".');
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
      report(options, { id }, `Added ${id}. Try it with "pchat alert test ${id}".`);
    });

  command('test <id>', 'send a test alert').action(async (id: string, options: JsonOption) =>
    report(options, await callHub(routes.testAlert, { id }), 'Sent.'),
  );
  command('remove <id>', 'remove a channel').action(async (id: string, options: JsonOption) =>
    report(options, await callHub(routes.removeAlert, { id }), 'Removed.'),
  );
}
