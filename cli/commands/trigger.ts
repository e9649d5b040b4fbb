import type { Command } from 'commander';
import * as routes from '../../core/api/triggers.ts';
import { callHub } from '../hub.ts';
import { count, subcommandsOf } from '../options.ts';
import { type JsonOption, oneLine, report } from '../output.ts';
import { defineChanges } from '../triggers/define.ts';
import { eventText, triggerText } from '../triggers/text.ts';

const HELP = `
Examples:
  pchat trigger add "Check CI" --in 1h --session ct_1a2b3c4d --prompt "See whether CI is green."
  pchat trigger add Crashes --webhook sentry --secret-env SENTRY_SECRET --agent codex --prompt "Find the cause."
  pchat trigger shepherd acme/shop#12 --agent claude --setup "npm ci" --verify "npm test"`;

export function define(trigger: Command): void {
  const command = subcommandsOf(trigger, 'list');
  trigger
    .description('Wakes a session, or starts a headless run, when something happens.')
    .addHelpText('after', HELP);

  command('list', 'show the triggers').action(async (options: JsonOption) => {
    const all = await callHub(routes.listTriggers, {});
    const { triggers, drafts, listener } = all;
    const lines = [
      triggers.map(triggerText).join('\n') || 'No triggers. See "pchat trigger --help".',
      listener.problem && `The listener for outside webhooks is down: ${listener.problem}`,
      drafts.length > 0 && `Draft comments: ${drafts.length}. See "pchat trigger drafts".`,
    ];
    report(options, all, lines.filter(Boolean).join('\n'));
  });

  defineChanges(trigger);

  for (const [name, description] of [
    ['pause', 'let no event through'],
    ['resume', 'undo a pause'],
  ]) {
    command(`${name} <id>`, `${description}`).action(async (id: string, options: JsonOption) => {
      const changed = await callHub(routes.editTrigger, { id, paused: name === 'pause' });
      report(options, changed, triggerText(changed.trigger));
    });
  }

  command('remove <id>', 'remove a trigger').action(async (id: string, options: JsonOption) =>
    report(options, await callHub(routes.removeTrigger, { id }), 'Removed.'),
  );

  command('test <id> [text]', 'fire it now; the work is real').action(
    async (id: string, text: string | undefined, options: JsonOption) => {
      const { event } = await callHub(routes.testTrigger, { id, text });
      report(options, { event }, eventText(event));
      if (event.outcome === 'refused') process.exitCode = 1;
    },
  );

  command('history <id>', 'show its events, and what became of each')
    .option('-n, --limit <count>', 'how many of the newest', count)
    .action(async (id: string, options: JsonOption & { limit?: number }) => {
      const { events } = await callHub(routes.triggerHistory, { id, limit: options.limit });
      report(options, { events }, events.map(eventText).reverse().join('\n') || 'No events yet.');
    });

  command('listen', 'take webhooks on a second port, which serves nothing else')
    .argument('<port>', 'a port, or off', (text) => (text === 'off' ? text : count(text)))
    .option('--host <address>', 'where to listen; the default suits a tunnel', '127.0.0.1')
    .action(async (port: number | 'off', options: JsonOption & { host: string }) => {
      const address = port === 'off' ? null : { port, host: options.host };
      const { listener } = await callHub(routes.setListener, { address });
      report(
        options,
        { listener },
        listener.url ? `Webhooks are taken at ${listener.url}` : 'The listener is off.',
      );
    });

  command('drafts', "show the shepherds' draft comments")
    .option('--post <id>', 'post this one')
    .option('--discard <id>', 'discard this one')
    .action(async (options: JsonOption & { post?: string; discard?: string }) => {
      if (options.post) await callHub(routes.settleDraft, { id: options.post, post: true });
      if (options.discard) await callHub(routes.settleDraft, { id: options.discard, post: false });
      const { drafts } = await callHub(routes.listTriggers, {});
      const lines = drafts.map(({ id, pr, text }) => `${id} on ${pr}\n  ${oneLine(text)}`);
      report(options, { drafts }, lines.join('\n') || 'No drafts are waiting.');
    });
}
