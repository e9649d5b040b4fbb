import type { Command } from 'commander';
import { type Site, thisSite } from '../../clients/install/installer.ts';
import { CLIENT_IDS, INSTALLERS } from '../../clients/install/installers.ts';
import { inspect } from '../../clients/install/status.ts';
import { uninstall } from '../../clients/install/uninstall.ts';
import type { Localized } from '../../core/language.ts';
import { personsLanguage } from '../language.ts';
import { repeatable } from '../options.ts';
import { JSON_FLAG, type JsonOption } from '../output.ts';
import { purge } from '../setup/purge.ts';
import { reportSetup } from '../setup/report-setup.ts';

interface Options extends JsonOption {
  project?: string[];
  purge?: boolean;
  dryRun?: boolean;
}

async function clientsStillSetUp(site: Site): Promise<string> {
  const labels: string[] = [];
  for (const installer of INSTALLERS) {
    const files = await inspect(site, installer.userFiles(site));
    if (files.some(({ namesUs }) => namesUs)) labels.push(installer.client.label);
  }
  return labels.join(', ');
}

async function settleData(site: Site, options: Options, isClean: boolean): Promise<Localized> {
  const { home } = site;
  const remaining = await clientsStillSetUp(site);
  if (options.purge && (remaining || !isClean)) {
    process.exitCode = 1;
    const who = remaining && ` (${remaining})`;
    return {
      en: `No data was deleted, because not everything is uninstalled${who}.`,
      zh: `还有未卸载的内容${who}，因此没有删除数据。`,
    };
  }
  if (remaining) return { en: `Still set up: ${remaining}.`, zh: `仍然保留：${remaining}。` };
  if (!options.purge) {
    return {
      en: `Your chats stay in ${home}. "pchat uninstall --purge" deletes them.`,
      zh: `对话数据仍在 ${home}，用“pchat uninstall --purge”可以删除。`,
    };
  }
  const left = (await purge(home)).join(', ');
  return {
    en: `Deleted the data in ${home}.${left && ` Left alone there: ${left}.`}`,
    zh: `已删除 ${home} 中的数据。${left && `未改动：${left}。`}`,
  };
}

export function define(command: Command): void {
  command
    .argument('[clients...]', `any of ${CLIENT_IDS} (default: all)`)
    .option(
      '--project <dir>',
      'remove the rule there, and each client that was set up for it alone',
      repeatable,
    )
    .option('--purge', 'also stop the hub and delete every chat and setting')
    .option('--dry-run', 'show the changes and make none')
    .option(...JSON_FLAG)
    .action(async (clients: string[], options: Options) => {
      const { project: projects = [], dryRun = false } = options;
      const site = thisSite(await personsLanguage());
      const result = await uninstall(site, { clients, projects, dryRun });
      const isClean = result.changes.every(({ action }) => action !== 'skipped');
      const notes = dryRun ? [] : [(await settleData(site, options, isClean))[site.language]];
      reportSetup(options, { ...result, notes, ...(process.exitCode ? { ok: false } : {}) }, site.language);
    });
}
