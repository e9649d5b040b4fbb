import type { Mode } from './mode.ts';

/** So that no line of the agent's can pass for one of ours. */
const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ');

export const turbo: Mode = {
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
