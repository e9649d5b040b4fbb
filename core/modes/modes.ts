import type { Shortcut } from '../api/sessions.ts';
import type { Localized } from '../language.ts';
import type { Session, SessionConfig } from '../session/session.ts';
import type { CustomMode } from './custom.ts';

type Report = Session['report'];

interface Step {
  id: string;
  label: Localized;
  /** What the automatic message asks for. */
  instruction: Localized<(report: Report) => string>;
  /** The agent has already done what this step would ask. */
  skip?(report: Report): boolean;
  /** The panel's quick buttons that lead here. */
  shortcuts?: Shortcut[];
}

/** A cycle of steps that words the automatic messages. */
interface Mode {
  label: Localized;
  steps: [Step, ...Step[]];
  /** What the agent's `done` means: time to call the person, or to start the cycle again. */
  onDone: 'call' | 'cycle';
}

const REVIEW_BLOCKS = [
  /目标|goal|🎯/i,
  /过程|process|🧭/i,
  /反思|reflection|🔍/i,
  /总结|summary|📌/i,
  /下一步|next step|🚀|▶/i,
];

export function containsReview(report: string): boolean {
  return REVIEW_BLOCKS.every((block) => block.test(report));
}

const standard: Mode = {
  label: { zh: '复盘', en: 'Review' },
  onDone: 'call',
  steps: [
    {
      id: 'review',
      label: { zh: '复盘', en: 'Review' },
      skip: (report) => report?.hasReview === true,
      instruction: {
        zh: () => '请用五块复盘目前的工作：目标、结果与达成率；过程；反思；总结；下一步。',
        en: () =>
          'Review the work so far in five blocks: goal, result and % reached; process; reflection; summary; next step.',
      },
    },
    {
      id: 'questions',
      label: { zh: '追问', en: 'Follow up' },
      instruction: {
        zh: () => '向自己追问：还有什么没弄清、没验证、没做完？写下这些问题，能回答的先回答。',
        en: () =>
          'Put follow-up questions to yourself: what is unclear, untested or unfinished? Answer those you can.',
      },
    },
    {
      id: 'research',
      label: { zh: '检索', en: 'Research' },
      shortcuts: ['questions-done'],
      instruction: {
        zh: () => '针对尚未解决的问题，检索代码、文档或网络，记下结论。',
        en: () => 'Research the open questions in the code, the docs or on the web, and note what you find.',
      },
    },
    {
      id: 'execute',
      label: { zh: '执行', en: 'Execute' },
      shortcuts: ['research-done', 'develop'],
      instruction: {
        zh: () => '执行下一步并验证结果，汇报时附上五块复盘。',
        en: () => 'Execute the next step and check the result. Include the five-block review in your report.',
      },
    },
  ],
};

/** So that no line of the agent's can pass for one of ours. */
const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ');

const turbo: Mode = {
  label: { zh: '直通', en: 'Turbo' },
  onDone: 'call',
  steps: [
    {
      id: 'next',
      label: { zh: '下一步', en: 'Next step' },
      instruction: {
        zh: (report) =>
          report?.nextStep
            ? `继续你自己定的下一步：\n▶ ${oneLine(report.nextStep)}`
            : '继续手头的任务，并在 nextStep 里写明下一步。',
        en: (report) =>
          report?.nextStep
            ? `Go on with the next step that you named:\n▶ ${oneLine(report.nextStep)}`
            : 'Go on with the task in hand, and name what follows in nextStep.',
      },
    },
  ],
};

const optimize: Mode = {
  label: { zh: '优化', en: 'Optimize' },
  onDone: 'cycle',
  steps: [
    {
      id: 'summarise',
      label: { zh: '总结', en: 'Summarise' },
      instruction: {
        zh: () => '优化 1/4：总结这段对话：要什么、做了什么、还差什么。',
        en: () => 'Optimize 1/4: summarise this chat: what was wanted, what is done and what is missing.',
      },
    },
    {
      id: 'search',
      label: { zh: '检索', en: 'Search' },
      shortcuts: ['questions-done'],
      instruction: {
        zh: () => '优化 2/4：检索网络和 GitHub，为还差的部分寻找更好的做法。',
        en: () => 'Optimize 2/4: search the web and GitHub for better ways to do what is missing.',
      },
    },
    {
      id: 'document',
      label: { zh: '补文档', en: 'Document' },
      shortcuts: ['research-done'],
      instruction: {
        zh: () => '优化 3/4：把查到的内容写进开发文档，列成可执行的条目。',
        en: () => 'Optimize 3/4: update the development doc with what you found, as items to carry out.',
      },
    },
    {
      id: 'develop',
      label: { zh: '开发', en: 'Develop' },
      shortcuts: ['develop'],
      instruction: {
        zh: () => '优化 4/4：按开发文档开发，并验证结果。',
        en: () => 'Optimize 4/4: develop from the development doc, and check the result.',
      },
    },
  ],
};

export const MODES: Record<SessionConfig['continueMode'], Mode> = { standard, turbo, optimize };

export function modeOf(session: Session): Mode {
  return session.customMode ? asMode(session.customMode) : MODES[session.config.continueMode];
}

function asMode({ name, onDone, steps: [first, ...rest] }: CustomMode): Mode {
  const asStep = ({ label, text }: CustomMode['steps'][number], place: number): Step => ({
    id: `${place + 1}`,
    label: { zh: label, en: label },
    instruction: { zh: () => text, en: () => text },
  });
  return {
    label: { zh: name, en: name },
    onDone,
    steps: [asStep(first, 0), ...rest.map((step, place) => asStep(step, place + 1))],
  };
}

export function setCustomMode(session: Session, mode: CustomMode): void {
  session.customMode = mode;
  session.step = 0;
}

/** The step that the next automatic message will ask for. */
export function comingStep(session: Session): Step {
  const { steps } = modeOf(session);
  return steps.slice(session.step).find((step) => !step.skip?.(session.report)) ?? steps[0];
}
