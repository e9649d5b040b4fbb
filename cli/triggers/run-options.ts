import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { networkOf, PERMISSIONS, RUN_AGENTS, type RunSpecInput } from '../../core/runs/run.ts';
import { count, duration, repeatable, usage } from '../options.ts';

export interface RunOptions
  extends Partial<Omit<RunSpecInput, 'resources' | 'mcpServers' | 'leaseMinutes' | 'protect' | 'network'>> {
  network?: string;
  protect?: string[] | false;
  resource?: string[];
  mcp?: RunSpecInput['mcpServers'];
  lease?: number;
}

/** A quote opens only at a word's start or after `=`, so that `C:\O'Brien` and JSON stay as they are. */
const QUOTED = /(?<![^\s=])(?:"[^"]*"|'[^']*')/g;
const WORD = new RegExp(`(?:${QUOTED.source}|\\S)+`, 'g');

export function mcpServer(text: string, earlier: RunOptions['mcp'] = {}): RunOptions['mcp'] {
  const [, name, line = ''] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  const [command, ...args] = (line.match(WORD) ?? []).map((word) =>
    word.replace(QUOTED, (quoted) => quoted.slice(1, -1)),
  );
  if (!name || !command) throw new InvalidArgumentError('Give NAME=COMMAND.');
  return { ...earlier, [name]: { command, args } };
}

const GROUP = 'The headless run:';

export function addRunOptions(command: Command): Command {
  return command
    .optionsGroup(GROUP)
    .addOption(new Option('--agent <name>', 'the agent CLI').choices(RUN_AGENTS))
    .option('--folder <path>', 'a folder of the git repository; by default this one')
    .option('--model <id>', "by default the CLI's own choice")
    .option('--binary <path>', 'where the CLI is, if not on the PATH')
    .addOption(
      new Option('--permission <level>', 'by default edit: files in its worktree').choices(PERMISSIONS),
    )
    .option('--network <domains>', 'the only domains that it can reach, with commas between, or none')
    .option('--setup <command>', 'prepares each new worktree, such as "npm ci"')
    .option('--verify <command>', 'must pass before the work counts as done; may be repeated', repeatable)
    .option('--protect <glob>', 'more files that must not change; may be repeated', repeatable)
    .option('--no-protect', 'protect nothing, not even the tests')
    .option('--env <name>', "pass on one of the hub's variables; may be repeated", repeatable)
    .option('--mcp <name=command>', 'grant an MCP server; may be repeated', mcpServer)
    .option('--resource <name>', 'something that only one run may use at a time; may be repeated', repeatable)
    .option(
      '--lease <time>',
      'the longest turn, and how long an idle worktree is kept; by default 2h',
      duration,
    )
    .option('--max-rounds <count>', 'automatic turns; by default 20', count)
    .option('--max-minutes <count>', 'the time budget', count)
    .option('--max-tokens <count>', 'the budget of uncached tokens', count)
    .optionsGroup('Options:');
}

export function runFlagsGiven(command: Command): string[] {
  return command.options
    .filter(
      (each) =>
        each.helpGroupHeading === GROUP && !each.negate && command.getOptionValueSource(each.attributeName()),
    )
    .map((each) => `--${each.name()}`);
}

/** Only what was given, so that an edit leaves the rest alone. */
export function givenOf<Fields extends object>(fields: Fields): Partial<Fields> {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined),
  ) as Partial<Fields>;
}

export function runFieldsOf(options: RunOptions): Partial<RunSpecInput> {
  const { agent, folder, model, binary, permission, setup, verify, protect, env } = options;
  const { maxRounds, maxMinutes, maxTokens } = options;
  return givenOf({
    ...{ agent, model, permission, setup, verify, env, maxRounds, maxMinutes, maxTokens },
    ...(protect !== undefined && { protect: protect || [], noProtect: !protect }),
    folder: folder && resolve(folder),
    binary: binary && /[\\/]/.test(binary) ? resolve(binary) : binary,
    network:
      options.network === undefined
        ? undefined
        : networkOf(options.network.split(/[,，\s]+/).filter(Boolean)),
    resources: options.resource,
    mcpServers: options.mcp,
    leaseMinutes: options.lease && options.lease / 60_000,
  });
}

export function runSpecOf(options: RunOptions): RunSpecInput {
  const agent =
    options.agent ??
    usage({
      en: `--agent is required: ${RUN_AGENTS.join(', ')}.`,
      zh: `必须给出 --agent：${RUN_AGENTS.join('、')}。`,
    });
  return { folder: process.cwd(), ...runFieldsOf(options), agent };
}
