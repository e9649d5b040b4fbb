import { state } from '../core/api/hub.ts';
import { type Language, parseLanguage } from '../core/language.ts';
import { homeFolder } from '../host/home.ts';
import { HubClient } from '../host/hub-client.ts';
import { chooseLanguage } from '../host/language.ts';

const ANSWER_WITHIN_MS = 2000;

/** `PCHAT_LANG`, else the setting, else the system's language. No hub is started for this. */
export async function personsLanguage(): Promise<Language> {
  return parseLanguage(process.env.PCHAT_LANG) ?? chooseLanguage(await languageSetting());
}

async function languageSetting(): Promise<string | undefined> {
  const hub = new HubClient();
  const answer = await hub.call(state, {}, AbortSignal.timeout(ANSWER_WITHIN_MS)).catch(() => undefined);
  hub.close();
  if (answer) return answer.settings.language;
  const { storedLanguage } = await import('../hub/setup/stored-language.ts');
  return storedLanguage(homeFolder());
}
