/** One that acts on a chat. */
export type ChatCommand = 'pause' | 'resume' | 'interrupt' | 'changes';
type Name = ChatCommand | 'status' | 'help';

/** Either language works, whichever the hub speaks. */
const NAMES: Record<Name, string[]> = {
  status: ['status', '状态'],
  pause: ['pause', '暂停'],
  resume: ['resume', '恢复', '继续'],
  interrupt: ['interrupt', '打断', '中断'],
  changes: ['changes', '改动', '变更'],
  help: ['help', 'start', '帮助'],
};

/** Slack keeps a leading slash for itself, so an exclamation mark does too. Any other text is a message. */
export function parseCommand(text: string): { name: Name; all: boolean } | undefined {
  const [, word = '', all] =
    /^[/!](\p{L}+?)(?:@\w+)?(\s+all|\s*全部)?$/u.exec(text.normalize('NFKC').trim().toLowerCase()) ?? [];
  const name = (Object.keys(NAMES) as Name[]).find((each) => NAMES[each].includes(word));
  return name && { name, all: !!all };
}
