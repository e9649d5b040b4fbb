// What the person is told about two sessions that may be one chat. No token: the agent can read some of this.
import type { Localized } from '../language.ts';

const en = {
  held: 'This may be an earlier chat of the same title, whose agent lost its token. Join the two, or keep them apart.',
  tookOver: 'Joined with the session that its agent started after losing the token.',
  closed: 'Joined to the earlier session, where the chat goes on.',
};

export const JOINING: Localized<typeof en> = {
  en,
  zh: {
    held: '这可能是同名的早先对话，它的 Agent 丢了 token。请合并两者，或保持分开。',
    tookOver: '已与 Agent 丢失 token 后新建的对话合并。',
    closed: '已并入早先的对话，之后在那里继续。',
  },
};
