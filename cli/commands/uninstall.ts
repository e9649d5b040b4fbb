import type { Command } from 'commander';
import { type Machine, thisMachine } from '../../clients/install/installer.ts';
import { CLIENT_IDS, INSTALLERS } from '../../clients/install/installers.ts';
import { inspect } from '../../clients/install/status.ts';
import { uninstall } from '../../clients/install/uninstall.ts';
import type { SetupResult } from '../../core/api/setup.ts';
import { ApiError } from '../../core/errors.ts';
import type { Language, Localized } from '../../core/language.ts';
import { CATALOG } from '../../hub/capabilities.ts';
import { personsLanguage } from '../language.ts';
import { repeatable } from '../options.ts';
import { JSON_FLAG, type JsonOption } from '../output.ts';
import { type Inventory, takeInventory } from '../setup/own-files.ts';
import { listing, purge } from '../setup/purge.ts';
import { reportSetup } from '../setup/report.ts';

interface Options extends JsonOption {
  project?: string[];
  purge?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

const WORDS = {
  would: { en: 'This deletes for good, in', zh: '将永久删除以下内容，位于' },
  did: { en: 'Deleted, in', zh: '已删除以下内容，位于' },
  none: { en: 'There is no data of ours in', zh: '这里没有我们的数据：' },
  question: { en: 'Delete all this? There is no undo.', zh: '确定全部删除？无法撤销。' },
  unchanged: { en: 'Nothing was changed.', zh: '没有改动任何内容。' },
  addYes: { en: 'Add --yes to go ahead.', zh: '加上 --yes 才会执行。' },
} satisfies Record<string, Localized>;

/** Who still runs our command, once any changes that are only `planned` have been made. */
async function stillSetUp(machine: Machine, planned: SetupResult['changes']): Promise<string[]> {
  const cleared = planned.filter(({ action }) => action !== 'skipped').map(({ path }) => path);
  const labels: string[] = [];
  for (const installer of INSTALLERS) {
    const files = await inspect(machine, installer.userFiles(machine));
    if (files.some(({ namesUs, edit }) => namesUs && !cleared.includes(edit.path)))
      labels.push(installer.client.label);
  }
  const others = await Promise.all(CATALOG.declared.map(({ blocksPurge }) => blocksPurge?.(machine.env)));
  return [...labels, ...others.filter((label) => label !== undefined)];
}

/** Why the data has to stay, if it does. */
async function objection(
  machine: Machine,
  { changes }: SetupResult,
  isPlan: boolean,
): Promise<string | undefined> {
  const remaining = (await stillSetUp(machine, isPlan ? changes : [])).join(', ');
  if (!remaining && changes.every(({ action }) => action !== 'skipped')) return undefined;
  const who = remaining && ` (${remaining})`;
  return {
    en: `No data is deleted, because not everything is uninstalled${who}.`,
    zh: `还有未卸载的内容${who}，因此不删除数据。`,
  }[machine.language];
}

function describe({ home, language }: Machine, lead: Localized, found: Inventory): string {
  if (found.ours.length === 0) return `${WORDS.none[language]} ${home}`;
  return `${lead[language]} ${home}:\n${listing(found, language)}`;
}

async function isConfirmed(machine: Machine, { json, yes }: Options): Promise<boolean> {
  const found = await takeInventory(machine.home);
  if (yes || found.ours.length === 0) return true;
  if (json || !process.stdin.isTTY || !process.stdout.isTTY) {
    const wordIn = (language: Language): string =>
      `${describe({ ...machine, language }, WORDS.would, found)}\n${WORDS.unchanged[language]} ${WORDS.addYes[language]}`;
    throw new ApiError(400, 'not_confirmed', { en: wordIn('en'), zh: wordIn('zh') });
  }
  console.log(describe(machine, WORDS.would, found));
  const { confirm } = await import('@clack/prompts');
  return (await confirm({ message: WORDS.question[machine.language], initialValue: false })) === true;
}

/** All is asked before anything is changed. */
async function uninstallAndPurge(machine: Machine, options: Options, clients: string[]): Promise<void> {
  const { project: projects = [], dryRun = false } = options;
  const plan = await uninstall(machine, { clients, projects, dryRun: true });
  const foreseen = await objection(machine, plan, true);
  if (!foreseen && !dryRun && !(await isConfirmed(machine, options)))
    return console.log(WORDS.unchanged[machine.language]);

  const result = dryRun ? plan : await uninstall(machine, { clients, projects, dryRun });
  const reason = foreseen ?? (await objection(machine, result, dryRun));
  if (reason) {
    process.exitCode = 1;
    return reportSetup(options, { ...result, ok: false, notes: [reason] }, machine.language);
  }
  const found = await (dryRun ? takeInventory : purge)(machine.home);
  const notes = [describe(machine, dryRun ? WORDS.would : WORDS.did, found)];
  const purged = { deleted: found.ours, kept: found.others };
  reportSetup(options, { ...result, notes, purge: purged }, machine.language);
}

async function whatStays(machine: Machine): Promise<string> {
  const remaining = (await stillSetUp(machine, [])).join(', ');
  if (remaining)
    return { en: `Still set up: ${remaining}.`, zh: `仍然保留：${remaining}。` }[machine.language];
  return {
    en: `Your chats stay in ${machine.home}. "pchat uninstall --purge" deletes them.`,
    zh: `对话数据仍在 ${machine.home}，用“pchat uninstall --purge”可以删除。`,
  }[machine.language];
}

export function define(command: Command): void {
  command
    .argument('[clients...]', `any of ${CLIENT_IDS} (default: all)`)
    .option(
      '--project <dir>',
      'remove the rule there, and each client that was set up for it alone',
      repeatable,
    )
    .option('--purge', 'also stop the hub and delete every chat and setting, after asking')
    .option('-y, --yes', 'do not ask')
    .option('--dry-run', 'show the changes and make none')
    .option(...JSON_FLAG)
    .action(async (clients: string[], options: Options) => {
      const { project: projects = [], dryRun = false } = options;
      const machine = thisMachine(await personsLanguage());
      if (options.purge) return uninstallAndPurge(machine, options, clients);
      const result = await uninstall(machine, { clients, projects, dryRun });
      reportSetup(options, { ...result, notes: dryRun ? [] : [await whatStays(machine)] }, machine.language);
    });
}
