import type { Command } from 'commander';
import { listTerminals } from '../../addons/terminals/core/api.ts';
import { hubInfo } from '../../core/api/hub.ts';
import { TICKET_MINUTES } from '../../core/api/sign-in.ts';
import { ApiError } from '../../core/errors.ts';
import type { Localized } from '../../core/language.ts';
import { isNewerVersion, VERSION } from '../../core/version.ts';
import { openInBrowser, signedInLink } from '../../host/browser.ts';
import { readHubAddress } from '../../host/hub-address.ts';
import { HubUnreachable } from '../../host/hub-client.ts';
import { ensureHub, isHubUp } from '../../host/start-hub.ts';
import { callHub, hub } from '../hub.ts';
import { personsLanguage } from '../language.ts';
import { type JsonOption, tell } from '../output.ts';
import { stopAndWait } from './stop.ts';

export function define(command: Command): void {
  command
    .description(
      'Opens the panel in your browser and prints a link that signs one browser in. Starts the hub if there is none.\nOver SSH, forward the port (ssh -L 13458:127.0.0.1:13458 HOST) and open the link at your end.',
    )
    .option('--json', 'only print the link, as JSON')
    .action(openPanel);
}

export function panelLine(url: string): Localized {
  return {
    en: `Panel: ${url}\nThe link works once, within ${TICKET_MINUTES.browser} minutes. "pchat open" gives another.`,
    zh: `面板：${url}\n链接只能用一次，${TICKET_MINUTES.browser} 分钟内有效。“pchat open”可再生成一个。`,
  };
}

function noHub(cause: string): ApiError {
  const { PCHAT_URL } = process.env;
  const zh = PCHAT_URL
    ? `连不上 ${PCHAT_URL}，请检查端口转发和 PCHAT_KEY。`
    : 'Hub 没能启动，请运行“pchat serve”查看原因。';
  return new ApiError(503, 'failed', { en: cause, zh });
}

/** An older hub makes way, unless that would quit the tray app or end a terminal. Gives what the person is told. */
async function retireOlderHub(): Promise<Localized | undefined> {
  if (process.env.PCHAT_URL || !(await isHubUp(hub))) return undefined;
  const { version, host } = await callHub(hubInfo, {});
  if (!isNewerVersion(VERSION, version)) return undefined;
  if (host === 'app') {
    return {
      en: `The tray app is version ${version}, and this is ${VERSION}. Update the app, or replace its hub with "pchat restart".`,
      zh: `托盘应用是 ${version} 版，当前是 ${VERSION} 版。请更新应用，或用“pchat restart”替换它的 Hub。`,
    };
  }
  if ((await callHub(listTerminals, {})).endsWithHub > 0) {
    return {
      en: `The hub is version ${version}, and this is ${VERSION}. "pchat restart" replaces it, which ends its terminals.`,
      zh: `Hub 是 ${version} 版，当前是 ${VERSION} 版。“pchat restart”可以替换它，但会结束它的终端。`,
    };
  }
  await stopAndWait('handover');
  return {
    en: `Version ${VERSION} takes over from the hub of version ${version}.`,
    zh: `${VERSION} 版接替了 ${version} 版的 Hub。`,
  };
}

export async function openPanel(options: JsonOption): Promise<void> {
  const news = await retireOlderHub();
  await ensureHub(hub).catch((error: unknown) => {
    throw error instanceof HubUnreachable ? noHub(error.message) : error;
  });
  if (news) console.error(news[await personsLanguage()]);
  const address = readHubAddress();
  if (!address) throw noHub('The hub stopped as soon as it had started. Run "pchat serve" to see why.');
  const url = await signedInLink(hub, address.url);
  await tell(options, { url }, panelLine(url));
  if (!options.json) await openInBrowser(hub, address.url);
}
