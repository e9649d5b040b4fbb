import type { Tab } from './stand-in.ts';

/**
 * A model that follows the rule, except that it ends its turn after each error. It gives its token at once,
 * and `finished` once it has been let go.
 */
export async function startChat(tab: Tab, title = 'New chat') {
  await tab.submit('Start a persistent chat.');
  const token = /ct_\w+/.exec(await tab.callTool('select_conversation', { cursorTitle: title }))[0];
  /** The person's messages as they arrived, repeats included. */
  const received: { text: string; repeat: boolean }[] = [];

  async function loop(): Promise<string> {
    let args: object = { prompt: 'Ready.' };
    for (;;) {
      const result = await tab.callTool('wait_for_user_input', { 'pchat-token': token, ...args });
      if (result === undefined) {
        if ((await tab.endTurn()).length === 0) return 'stopped';
        args = { prompt: 'Still here.' };
      } else if (result.startsWith('[RENEWAL]')) {
        args = { renewalOnly: true, renewal: Number(/renewal: (\d+)/.exec(result)[1]) };
      } else if (result.startsWith('[USER_MESSAGE]')) {
        const text = result.split('\n').at(-1);
        received.push({ text, repeat: /^\S+ id=\S+ repeat/.test(result) });
        args = { prompt: `Did: ${text}` };
      } else if (result.startsWith('[RELEASED]') && (await tab.endTurn()).length > 0) {
        args = {};
      } else {
        return result;
      }
    }
  }

  return { token, received, finished: loop() };
}
