import { Argument, type Command } from 'commander';
import { type Answer, answerRequest, listRequests } from '../../core/api/requests.ts';
import type { Localized } from '../../core/language.ts';
import type { RequestView } from '../../core/requests/request.ts';
import { dotted } from '../../core/wording/labels.ts';
import { REQUEST_WORDS } from '../../core/wording/requests.ts';
import { callHub } from '../hub.ts';
import { repeatable, usage } from '../options.ts';
import { JSON_FLAG, type JsonOption, languageFor, report, tell } from '../output.ts';

const en = {
  none: 'No request is open.',
  kinds: { permission: 'permission', question: 'question', plan: 'plan' },
  several: 'one or more',
  always: (rule: string) => `"always" adds the rule ${rule}`,
  cut: 'Too long to show in full: deny it here, or allow it in its client.',
  inClient: 'It can be answered only in its client.',
};

const WORDS: Localized<typeof en> = {
  en,
  zh: {
    none: '没有待处理的请求。',
    kinds: { permission: '许可', question: '提问', plan: '计划' },
    several: '可多选',
    always: (rule) => `always 会添加规则 ${rule}`,
    cut: '太长，无法完整显示：可以在这里拒绝，或到它的客户端里允许。',
    inClient: '只能在它的客户端里回答。',
  },
};

export function defineRequests(command: Command): void {
  command
    .description('Shows the permissions, questions and plans that clients have stopped for, oldest first.')
    .option(...JSON_FLAG)
    .action(async (options: JsonOption) => {
      const { requests } = await callHub(listRequests, {});
      const words = WORDS[await languageFor(options)];
      report(options, { requests }, requests.map((each) => describe(each, words)).join('\n\n') || words.none);
    });
}

function describe(request: RequestView, words: typeof en): string {
  const { id, kind, tool, clientLabel, token, detail, questions, always, cut, canAnswer } = request;
  const asked = questions?.flatMap(({ question, multiple, options }) => [
    dotted(question, multiple && words.several),
    ...options.map(({ label, description }) => `  - ${dotted(label, description)}`),
  ]);
  // With a bar before each line, so that no input can pass for another request or for our own words.
  const body = (asked?.join('\n') ?? detail).trimEnd().replace(/^/gm, '  | ');
  const note = !canAnswer
    ? words.inClient
    : cut
      ? words.cut
      : always && words.always(always.replaceAll('\n', '\\n'));
  return [`${id}  ${dotted(words.kinds[kind], tool, clientLabel, token)}`, body, note && `  ${note}`]
    .filter(Boolean)
    .join('\n');
}

export function defineAnswer(command: Command): void {
  command
    .description('Answers a request. The first answer wins, wherever it is given.')
    .argument('<id>', 'as "pchat requests" shows it')
    .addArgument(
      new Argument('<decision>', '"always" also adds the rule shown').choices(['allow', 'always', 'deny']),
    )
    .argument('[text...]', 'the reason for a deny, or the answer to a single question')
    .option(
      '--answer <text>',
      'the answer to each of several questions, in order; may be repeated',
      repeatable,
    )
    .option(...JSON_FLAG)
    .addHelpText('after', '\nExample:\n  pchat answer rq_1a2b3c4d5e deny "Use the staging database"')
    .action(answer);
}

async function answer(
  id: string,
  decision: Answer['decision'],
  parts: string[],
  options: JsonOption & { answer?: string[] },
): Promise<void> {
  const answers = options.answer && (await byQuestion(id, options.answer));
  await callHub(answerRequest, { id, decision, text: parts.join(' ') || undefined, answers });
  const state = decision === 'deny' ? 'denied' : 'allowed';
  const words = { en: `${REQUEST_WORDS.en.states[state]}.`, zh: `${REQUEST_WORDS.zh.states[state]}。` };
  await tell(options, { id, decision }, words);
}

/** Nothing for a request that is not open, of which the hub then says why. */
async function byQuestion(id: string, given: string[]): Promise<Answer['answers']> {
  const request = (await callHub(listRequests, {})).requests.find((each) => each.id === id);
  const { questions = [] } = request ?? {};
  if (request && questions.length !== given.length)
    usage({
      en: `Give --answer once for each question. This request has ${questions.length}.`,
      zh: `每个问题要给一个 --answer。这个请求有 ${questions.length} 个问题。`,
    });
  return Object.fromEntries(questions.map(({ question }, at) => [question, given[at] ?? '']));
}
