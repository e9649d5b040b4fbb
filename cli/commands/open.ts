import type { Command } from 'commander';
import { TICKET_MINUTES } from '../../core/api/sign-in.ts';
import { ApiError } from '../../core/errors.ts';
import type { Localized } from '../../core/language.ts';
import { openInBrowser, signedInLink } from '../../host/browser.ts';
import { readHubAddress } from '../../host/hub-address.ts';
import { HubUnreachable } from '../../host/hub-client.ts';
import { ensureHub } from '../../host/start-hub.ts';
import { hub } from '../hub.ts';
import { type JsonOption, tell } from '../output.ts';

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

export async function openPanel(options: JsonOption): Promise<void> {
  await ensureHub(hub).catch((error: unknown) => {
    throw error instanceof HubUnreachable ? noHub(error.message) : error;
  });
  const address = readHubAddress();
  if (!address) throw noHub('The hub stopped as soon as it had started. Run "pchat serve" to see why.');
  const url = await signedInLink(hub, address.url);
  await tell(options, { url }, panelLine(url));
  if (!options.json) await openInBrowser(hub, address.url);
}
