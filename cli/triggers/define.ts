// The subcommands that make and change triggers.
import type { Command } from 'commander';
import * as routes from '../../core/api/triggers.ts';
import { ApiError } from '../../core/errors.ts';
import { callHub } from '../hub.ts';
import { ignored, usage } from '../options.ts';
import { JSON_FLAG, type JsonOption, report } from '../output.ts';
import {
  addEventOptions,
  addSourceOptions,
  commonFieldsOf,
  pullRequest,
  sourceOf,
  type TriggerInput,
  type TriggerOptions,
} from './fields.ts';
import { addRunOptions, runFieldsOf, runFlagsGiven, runSpecOf } from './run-options.ts';
import { triggerText } from './text.ts';

type Options = TriggerOptions & JsonOption;

export function defineChanges(trigger: Command): void {
  const withAll = (command: Command): Command => addRunOptions(addEventOptions(command)).option(...JSON_FLAG);

  withAll(addSourceOptions(trigger.command('add <name>')))
    .description('add a trigger')
    .action((name: string, options: Options, command: Command) => {
      const { session, agent } = options;
      if (!session === !agent) usage('Give one target: --session TOKEN, or --agent NAME for a headless run.');
      const runFlags = runFlagsGiven(command);
      if (session && runFlags.length > 0) ignored(runFlags.join(', '), '--session');
      const target = session ? { token: session } : { run: runSpecOf(options) };
      return add({ name, source: sourceOf(options), target, ...commonFieldsOf(options) }, options);
    });

  withAll(trigger.command('shepherd'))
    .description("fix a pull request's failed checks, and push only what passes --verify")
    .argument('<owner/repo#n>', 'the pull request', pullRequest)
    .action((github: NonNullable<Options['github']>, options: Options) => {
      if (!github.pr) usage('Name one pull request: OWNER/REPO#N.');
      const source = sourceOf({ ...options, github });
      const target = { shepherd: runSpecOf(options) };
      return add(
        { name: `${github.repo}#${github.pr}`, source, target, ...commonFieldsOf(options) },
        options,
      );
    });

  withAll(addSourceOptions(trigger.command('edit <id>')))
    .description('change what is given, and keep the rest')
    .option('--name <name>', 'a new name')
    .action(edit);
}

async function add(fields: TriggerInput, options: JsonOption): Promise<void> {
  const added = await callHub(routes.addTrigger, fields);
  const secret = added.secret ? `\n  secret, shown only now: ${added.secret}` : '';
  report(options, added, triggerText(added.trigger) + secret);
}

async function edit(id: string, options: Options): Promise<void> {
  const before = (await callHub(routes.listTriggers, {})).triggers.find((each) => each.id === id);
  if (!before) throw new ApiError(404, 'trigger_unknown', 'No trigger has this id.');
  const { run, shepherd, token } = before.target;
  const change = runFieldsOf(options);
  if (token ? Object.keys(change).length > 0 : options.session) {
    usage('A trigger keeps its kind of target. Add a new one.');
  }
  const target = {
    token: options.session ?? token,
    run: run && { ...run, ...change },
    shepherd: shepherd && { ...shepherd, ...change },
  };
  const fields = { name: options.name, source: sourceOf(options, before.source), target };
  const { trigger } = await callHub(routes.editTrigger, {
    id,
    ...fields,
    ...commonFieldsOf(options, before.match),
  });
  report(options, { trigger }, triggerText(trigger));
}
