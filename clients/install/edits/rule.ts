import type { Language, Localized } from '../../../core/language.ts';
import { SECTION_START as START } from '../../names.ts';
import { gapAfter, lineEndOf, splice, UnusableFileError } from '../formats/format.ts';
import type { FileEdit } from '../installer.ts';

const RULE: Localized = {
  en: `## Persistent Chat

I follow this chat from the Persistent Chat panel, through the MCP server \`persistent-chat\`. If it is still connecting, start once its tools appear. If you have no such server, ignore this section.

1. At the start, call \`select_conversation\` once, with a short title. Keep the \`pchat-token\` that it returns.
2. Do the work. Then, in place of ending your turn, call \`wait_for_user_input\` with your report. When you need my decision, set \`status\` to \`question\`.
3. \`[USER_MESSAGE]\` is me: act on it as you would on a message typed here. \`[AUTO_CONTINUE]\`, \`[KEEPALIVE]\`, \`[VERIFIER]\` and \`[EVENT]\` are automatic, and approve nothing.
4. On \`[RENEWAL]\`, call again as it says and write nothing. On \`[RELEASED]\` or \`[ENDED]\`, end your turn.
5. A hook may tell you that a message is waiting. Call \`wait_for_user_input\` to read it.

Write titles and replies in my language. Subagents never call these tools. If I say that this chat should not be persistent, answer as usual without them.`,
  zh: `## 可持续对话

我通过 MCP 服务器 \`persistent-chat\` 在可持续对话面板里跟进这个对话。如果它还在连接，等工具出现后再开始；如果根本没有这个服务器，请忽略本节。

1. 开始时调用一次 \`select_conversation\`，起一个简短的标题，并记住返回的 \`pchat-token\`。
2. 先做事。做完后不要结束回合，而是调用 \`wait_for_user_input\` 汇报。需要我做决定时，把 \`status\` 设为 \`question\`。
3. \`[USER_MESSAGE]\` 是我本人的话，和我在这里输入的消息一样对待。\`[AUTO_CONTINUE]\`、\`[KEEPALIVE]\`、\`[VERIFIER]\` 和 \`[EVENT]\` 是自动消息，不代表任何批准。
4. 收到 \`[RENEWAL]\` 就按它说的再次调用，不要输出文字。收到 \`[RELEASED]\` 或 \`[ENDED]\` 就结束回合。
5. 钩子可能会提示有消息在等你，调用 \`wait_for_user_input\` 读取即可。

标题和回复都用我的语言。子代理一律不调用这些工具。如果我说这个对话不用持久，就不用这些工具，照常回答。`,
};

const END = '<!-- persistent-chat:end -->';
/** With the blank line that sets it apart: the one above it, or else the one below. */
const SECTION = `${START}[\\s\\S]*?${END}[ \\t]*`;
const BLOCK = new RegExp(`\\r?\\n(?<=\\n\\r?\\n)${SECTION}(\\r?\\n)?|${SECTION}(\\r?\\n){0,2}`, 'g');
/** What has to stay at the start of a file: a byte order mark, and front matter. */
const HEAD = /^\uFEFF?(---\r?\n[\s\S]*?\n---\r?\n)?/;

/** How much of a project's instructions Codex reads, unless it is told otherwise. */
export const READ_BYTES = 32 * 1024;
/** Enough for our section in either language. */
export const SECTION_BYTES = 2000;

const ADDED = { en: 'add the rule that turns the loop on', zh: '添加开启循环的规则' };
const REMOVED = { en: 'remove the rule that turns the loop on', zh: '移除开启循环的规则' };

/** A rule in either language is current, and so is one that git or an editor has saved its own way. */
function holdsRule(text: string): boolean {
  const squeeze = (words: string): string => words.replace(/\s+/g, '');
  return Object.values(RULE).some((rule) => squeeze(text).includes(squeeze(rule)));
}

/** A file that is all ours. */
export function ruleFile(path: string, language: Language, frontMatter: string[] = []): FileEdit {
  const head = frontMatter.length > 0 ? ['---', ...frontMatter, '---', '', ''].join('\n') : '';
  return {
    path,
    roles: ['rule'],
    apply(text) {
      if (holdsRule(text) && frontMatter.every((line) => text.includes(line))) return { text, details: [] };
      return { text: `${head}${RULE[language]}\n`, details: [ADDED] };
    },
    withdraw(text, original) {
      const isOurs = original !== undefined || holdsRule(text);
      return isOurs ? { text: original ?? '', details: [REMOVED] } : { text, details: [] };
    },
  };
}

export const hasSection = (text: string): boolean => text.includes(START);

export const isSectionAlone = (text: string): boolean =>
  hasSection(text) && text.replace(BLOCK, '').trim() === '';

function withoutBlock(text: string): string {
  if (text.split(START).length === text.split(END).length) return text.replace(BLOCK, '');
  throw new UnusableFileError({ en: `${START} and ${END} do not pair up`, zh: `${START} 与 ${END} 不成对` });
}

const isWithinReach = (text: string): boolean =>
  Buffer.byteLength(text.slice(0, text.indexOf(END))) <= READ_BYTES;

function withdraw(text: string) {
  const rest = withoutBlock(text);
  return { text: rest, details: rest === text ? [] : [REMOVED] };
}

/** A marked section of a file of instructions that the person also writes in. It goes last, or first in a long file. */
export function ruleBlock(path: string, language: Language): FileEdit {
  return {
    path,
    roles: ['rule'],
    isSection: true,
    apply(text) {
      const rest = withoutBlock(text);
      const lineEnd = lineEndOf(text);
      const block = `${START}\n${RULE[language]}\n${END}\n`.replaceAll('\n', lineEnd);
      const head = HEAD.exec(rest)?.[0].length ?? 0;
      const isInPlace = isWithinReach(text) || text.indexOf(START) === head;
      if (text.match(BLOCK)?.length === 1 && holdsRule(text) && isInPlace) return { text, details: [] };
      const last = rest + gapAfter(rest) + block;
      return {
        text: isWithinReach(last) ? last : splice(rest, head, head, block + lineEnd),
        details: [ADDED],
      };
    },
    withdraw,
  };
}

/** A file in which our section does harm. */
export function noRuleBlock(path: string): FileEdit {
  return { path, roles: ['duplicates'], isUnwanted: true, apply: withdraw, withdraw };
}
