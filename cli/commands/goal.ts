import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import * as routes from '../../core/api/goals.ts';
import { state } from '../../core/api/hub.ts';
import { ApiError } from '../../core/errors.ts';
import type { Floor } from '../../core/goals/goal.ts';
import { describeAudit, describeChecklist, describeGoal, describeProposal } from '../goal/text.ts';
import { callHub } from '../hub.ts';
import { repeatable, usage } from '../options.ts';
import { JSON_FLAG, type JsonOption, languageFor, oneLine, report } from '../output.ts';

interface Options extends JsonOption {
  verify?: string[];
  protect?: string[] | false;
  allow?: string[];
  floor?: string[];
  timeout?: string;
  maxRetries?: string;
  approve?: string;
  accept?: boolean;
  decline?: boolean;
  cancel?: boolean;
  checklist?: string | false;
  audit?: boolean;
}

const HELP = `
The verifier runs the agent's code as you, outside the agent's sandbox. Without --verify, the
project's own test command is used. The tests, the scripts that the commands run and the runner's settings
are protected, and the tests are run once now, to count them.
With a token alone it shows the state; once completed or blocked, the card as Markdown.

Examples:
  pchat goal ct_1a2b3c4d "Make the tests pass"
  pchat goal ct_1a2b3c4d "Fix the parser" --verify "npm test" --protect docs --allow src`;

export function define(command: Command): void {
  command
    .argument('<token>', "the chat's token")
    .argument('[text]', 'the goal to set')
    .option('--verify <command>', 'must exit with 0; may be repeated', repeatable)
    .option('--protect <glob>', 'more files that must not change; may be repeated', repeatable)
    .option('--no-protect', 'protect nothing')
    .option('--allow <glob>', 'the only files that may change; may be repeated', repeatable)
    .option(
      '--floor <name[>=min]=pattern>',
      'a number in the output that must not fall; may be repeated',
      repeatable,
    )
    .option('--timeout <seconds>', 'for each command (default 600)')
    .option('--max-retries <count>', 'failures in a row that block (default 5)')
    .option('--approve <id>', "approve the agent's proposal")
    .option('--decline', "decline the agent's proposal")
    .option('--accept', 'keep the changes that blocked the goal, and go on')
    .option('--cancel', 'give the goal up')
    .option('--checklist <file>', 'follow this Markdown task list')
    .option('--no-checklist', 'follow none')
    .option('--audit', 'list the rounds, and what caused each')
    .option(...JSON_FLAG)
    .addHelpText('after', HELP)
    .action(async (token: string, text: string | undefined, options: Options) => {
      await change(token, text, options);
      const accepted = options.accept ? (await callHub(routes.acceptChanges, { token })).accepted : undefined;
      if (!options.audit) return show(token, options, accepted);
      const audit = await callHub(routes.readAudit, { token });
      report(options, audit, describeAudit(audit.rounds, await languageFor(options)));
    });
}

async function change(token: string, text: string | undefined, options: Options): Promise<void> {
  const { verify, protect, allow, floor, timeout, maxRetries, checklist } = options;
  const limits = {
    allow,
    floors: floor?.map(parseFloor),
    timeoutMs: timeout === undefined ? undefined : positive('--timeout', timeout) * 1000,
    maxRetries: maxRetries === undefined ? undefined : positive('--max-retries', maxRetries),
  };
  const given = { verify, protect: protect === false ? [] : protect };
  if (text !== undefined) {
    const { suggestion } = await callHub(routes.suggestGoal, { token });
    if (!verify && suggestion.verify.length === 0)
      usage({
        en: 'No test command was found in the workspace. Name one with --verify.',
        zh: '工作区里没有找到测试命令，请用 --verify 指定。',
      });
    const chosen = { verify: verify ?? suggestion.verify, protect: given.protect };
    await callHub(routes.setGoal, { token, text, ...chosen, ...limits });
  } else if (options.approve) {
    const pending = await proposalOf(token);
    if (pending?.id !== options.approve)
      throw new ApiError(409, 'proposal_changed', {
        en: `That is not the open proposal. See it with "pchat goal ${token}".`,
        zh: `这不是当前待批准的提议，请用“pchat goal ${token}”查看。`,
      });
    const { proposal, workspace } = pending;
    // An agent can add to the protection, and only the person can turn it off.
    const added = [...proposal.protect, ...(protect || [])];
    const chosen = {
      verify: verify ?? proposal.verify,
      protect: protect !== false && added.length > 0 ? added : given.protect,
    };
    await callHub(routes.setGoal, { token, text: proposal.text, workspace, ...chosen, ...limits });
  } else if (Object.values({ ...given, ...limits }).some((value) => value !== undefined)) {
    usage({ en: "Give the goal's text after the token.", zh: '请在 token 后面写上目标。' });
  }
  if (options.decline) await callHub(routes.declineGoal, { token });
  if (options.cancel) await callHub(routes.cancelGoal, { token });
  if (checklist === undefined) return;
  // A name that is no file here is left for the hub to find in the workspace.
  const path = checklist === false ? null : existsSync(checklist) ? resolve(checklist) : checklist;
  await callHub(routes.setChecklist, { token, path });
}

async function show(token: string, options: Options, accepted?: string[]): Promise<void> {
  const answer = await callHub(routes.readGoal, { token });
  const list = await callHub(routes.readChecklist, { token });
  const pending = answer.goal.proposal && (await proposalOf(token));
  const language = await languageFor(options);
  const parts = [
    accepted && { en: 'Accepted: ', zh: '已接受：' }[language] + oneLine(accepted.join(', ')),
    answer.markdown?.trimEnd() || describeGoal(answer.goal, language),
    describeChecklist(list, language),
    pending && describeProposal(token, pending, language),
  ];
  report(
    options,
    { ...answer, checklist: list.checklist, proposalId: pending?.id, accepted },
    parts.filter(Boolean).join('\n\n'),
  );
}

/** Its id covers the commands and the folder, so that what is approved is what was read. */
async function proposalOf(token: string) {
  const { proposal, workspace } =
    (await callHub(state, {})).sessions.find((each) => each.token === token) ?? {};
  const id = createHash('sha256')
    .update(JSON.stringify([proposal, workspace]))
    .digest('hex')
    .slice(0, 12);
  return proposal && { id, proposal, workspace: workspace ?? undefined };
}

export function parseFloor(given: string): Floor {
  const [, name, min, pattern] = /^([^=>]+)(?:>=(\d+(?:\.\d*)?|\.\d+))?=(.+)$/s.exec(given) ?? [];
  if (!name || !pattern)
    usage({
      en: `--floor: expected NAME=PATTERN or NAME>=MIN=PATTERN, not "${given}".`,
      zh: `--floor 应为 NAME=PATTERN 或 NAME>=MIN=PATTERN，而不是“${given}”。`,
    });
  return { name, pattern, min: min === undefined ? undefined : Number(min) };
}

function positive(flag: string, given: string): number {
  if (!/^[1-9]\d*$/.test(given))
    usage({
      en: `${flag}: must be a whole number above 0, not "${given}".`,
      zh: `${flag} 必须是大于 0 的整数，而不是“${given}”。`,
    });
  return Number(given);
}
