// What a message, or a playbook, is after, as far as its wording tells.
import { wordCount } from './terms.ts';

const SHORT_WORDS = 9;
const REMARK_WORDS = 14;

const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), 'i');

const FORMAT = /html|pdf|excel|csv|json|markdown|xlsx|docx|pptx?|png|svg|\bformat|格式|导出/i;
const ASKS_ANEW = anyOf(
  /(^|[,.] *)(who|what|where|when|which|how|why)\b|^(is|are) there\b|^do you know\b/,
  /谁|哪|什么|几[个点种楼号月天]|[周期]几|多[少久远大]|怎么|如何/,
);
const NEW_REQUEST = anyOf(
  /\b(explain|summari[sz]e|tell me|draft|recommend|remind me|help me|(write|find|book|plan|suggest) (me )?(an?|some|my))\b/,
  /解释|介绍|总结|推荐|提醒我|[讲写订想][一个首封篇]|帮我[写找查订想算]/,
);
const CHANGES_SUBJECT =
  /\b(separately|by the way|btw|unrelated|(different|another|new) (question|topic))\b|顺便|另外|对了|换个话题|题外话/i;
const POINTS_BACK = anyOf(
  /\b(next|it|that|them|this|these|those|there)\W*$|\b(is|was|did|does|will) (it|that)\b(?! in\b)|\b(did|do) you (mean|change|do)\b/,
  /\bthe (first|second|third|last|other) (one|point|option)\b|\b(what|how) about\b|\b(else|still|left|again)\b/,
  /第[一二三四\d]|刚才|上面|下一步|还[是有剩要差]|这[里样条步]|为什么要|进展|进度/,
);
/** Narrows or adjusts what has just been done. */
const ADJUSTS = anyOf(
  /^(only|just|but|also|and|exclude|include|skip|ignore|leave|keep|without|use|make (it|them))\b|\b(instead|too|as well)\b/,
  /^(只|去掉|排除|不要|别|不用|再)|改成|换成|也[加要改]|太.{1,3}了|一点/,
);

const CHANGES = anyOf(
  /\b(add|chang|creat|edit|updat|modif|remov|delet|writ|rewrit|set\b|configur|disabl|enabl)/,
  /改|新建|创建|添加|新增|加[一条个]|删|更新|编写|写[一个条]|调整/,
);
/** The agent's own rules or skills, as against those of a game or a business. */
const OWN_SETUP = anyOf(
  /\b(your|a|new|the|this|my|agent'?s?|cursor|claude|project|editor) (rules?|skills?|settings|config\w*)\b/,
  /\b(agents|claude|skill)\.md\b|\.mdc\b/,
  /(操作|你的|[一这那][条个]|项目|cursor ?|agent ?|改|建|增|加|除|新)(规则|配置|设置)|技能/,
);
const SETUP_NAME = /\b(rules?|skills?|settings|config\w*)\b|规则|技能|配置/i;
const SETUP_USE = anyOf(
  /\b(creat|chang|edit|updat|modif|writ)\w* ([\w',]+ ){0,3}((agent'?s?|cursor|claude|editor) (rules?|settings|config)|skills?\b)/,
  /(改|新建|创建|编写|更新).{0,4}(操作规则|技能|(agent|cursor|智能体) ?(规则|配置|设置))/,
);

/** People mostly go on with what they are doing, so a short message does unless it shows otherwise. */
export function isFollowUp(text: string): boolean {
  if (CHANGES_SUBJECT.test(text)) return false;
  const pointsBack = POINTS_BACK.test(text);
  if (ASKS_ANEW.test(text) || NEW_REQUEST.test(text)) return pointsBack;
  return wordCount(text) <= (pointsBack || ADJUSTS.test(text) ? 2 * REMARK_WORDS : REMARK_WORDS);
}

export function adjustsWork(text: string): boolean {
  return wordCount(text) <= REMARK_WORDS && ADJUSTS.test(text.trim());
}

/** Goes by its last clause, since a request may follow a question. A polite "can you" is a request. */
export function isQuestion(text: string): boolean {
  const last =
    text
      .trim()
      .split(/[,，;；]|[.。?？](?=.)/)
      .at(-1)
      ?.trim() ?? '';
  if (/^(can|could|would|will) (you|we)\b|^(能不能|能否|可以|能)帮/i.test(last)) return false;
  return /[?？吗]$/.test(last) || ASKS_ANEW.test(last);
}

export function asksForFormat(text: string): boolean {
  return wordCount(text) <= SHORT_WORDS && FORMAT.test(text);
}

export function asksToChangeSetup(text: string): boolean {
  return CHANGES.test(text) && OWN_SETUP.test(text);
}

/** Whether a playbook is about changing the agent's rules, skills or settings. */
export function isAboutSetup(name: string, use: string): boolean {
  const words = name.replace(/[-_]/g, ' ');
  return (SETUP_NAME.test(words) && CHANGES.test(words)) || SETUP_USE.test(use);
}
