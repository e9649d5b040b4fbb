import { readText, unreadable } from '../host/text.ts';

/** An argument's text, or for `-` what is piped in. */
export async function textOrStdin(given: string): Promise<string> {
  return given === '-' ? readText(process.stdin).catch(unreadable('stdin')) : given;
}
