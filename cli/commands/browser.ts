import type { Command } from 'commander';
import { type Browser, listBrowsers, revokeBrowser } from '../../core/api/sign-in.ts';
import type { Localized } from '../../core/language.ts';
import { callHub } from '../hub.ts';
import { subcommandsOf, usage } from '../options.ts';
import { type JsonOption, tell } from '../output.ts';

const timeOf = (at: number): string => new Date(at).toLocaleString('sv').slice(0, -3);

/** A line for each. */
export function wordSignIns(browsers: Browser[]): Localized {
  const lines = (times: (signedIn: string, seen: string) => string): string =>
    browsers
      .map((each) => `${each.id}  ${each.name}  ${times(timeOf(each.signedInAt), timeOf(each.lastSeenAt))}`)
      .join('\n');
  const en = lines((signedIn, seen) => `signed in ${signedIn}, last seen ${seen}`);
  const zh = lines((signedIn, seen) => `登录于 ${signedIn}，最近使用 ${seen}`);
  return { en, zh };
}

export function define(browser: Command): void {
  const command = subcommandsOf(browser, 'list');
  browser.description('Lists the browsers that are signed in to the panel, and signs them out.');

  command('list', 'show them').action(async (options: JsonOption) => {
    const { browsers } = await callHub(listBrowsers, {});
    const { en, zh } = wordSignIns(browsers);
    await tell(
      options,
      { browsers },
      { en: en || 'No browser is signed in.', zh: zh || '没有已登录的浏览器。' },
    );
  });

  command('revoke [id]', 'sign one out')
    .option('--all', 'sign all out, and cancel the links that have not been used')
    .action(async (id: string | undefined, options: JsonOption & { all?: boolean }) => {
      if ((id === undefined) === !options.all)
        usage({ en: "Give a browser's id, or --all.", zh: '请给出浏览器的 ID，或用 --all。' });
      const { revoked } = await callHub(revokeBrowser, { id });
      const words = {
        en: `Browsers signed out: ${revoked.length}.`,
        zh: `已让 ${revoked.length} 个浏览器退出登录。`,
      };
      await tell(options, { revoked }, words);
    });
}
