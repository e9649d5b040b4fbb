import type { ToolResult } from '../../core/api/agent.ts';
import type { ToolArguments } from '../../core/api/tools.ts';
import type { Language } from '../../core/language.ts';
import { checkTextSize } from '../../core/limits.ts';
import type { Report } from '../../core/session/report.ts';
import type { Answer } from '../../core/session/wait.ts';
import { wordAnswer } from '../../core/wording/results.ts';
import type { Attachments, MessageFiles } from './attachments.ts';
import { digestOf } from './digest.ts';

/**
 * What a wait's arguments report, which in a renewal is nothing. The exception is a question other than the
 * last report: a model that has renewed all night may leave the flag on, and must not be told to go ahead.
 */
export async function reportFrom(
  args: ToolArguments,
  token: string,
  files: MessageFiles,
  lastDigest?: string,
): Promise<Report | undefined> {
  const { prompt = '', nextStep, multiple, checkpoint } = args;
  checkTextSize(prompt, 'report');
  const options = args.options?.length ? args.options : undefined;
  const status = options ? 'question' : (args.status ?? 'progress');
  const digest = digestOf([prompt.trim(), status, nextStep, options]);
  const isNewQuestion = status === 'question' && prompt.trim() !== '' && digest !== lastDigest;
  if (args.renewalOnly && !isNewQuestion) return undefined;
  return {
    ...(await files.keepText(token, prompt)),
    status,
    nextStep,
    options,
    multiple,
    checkpoint,
    proposal: args.proposeGoal,
    wakeInMinutes: args.wakeInMinutes,
    digest,
  };
}

interface Recipient {
  token: string;
  language: Language;
  /** For an agent on another machine: where its server will save the files. */
  filesFolder?: string;
}

export async function resultFrom(
  answer: Answer,
  recipient: Recipient,
  attachments: Attachments,
): Promise<ToolResult> {
  const { token, language, filesFolder } = recipient;
  const pathOf = (file: string): string =>
    filesFolder ? `${filesFolder}/${file}` : attachments.pathOf(token, file);
  const text = wordAnswer(answer, language, pathOf);
  if (answer.kind !== 'message') return { text };

  const result: Required<Omit<ToolResult, 'isError'>> = { text, images: [], files: [], wantsReceipt: true };
  const { images = [], overflow } = answer.message;
  for (const { file, mimeType, inline } of [
    ...images,
    ...(overflow ? [{ ...overflow, mimeType: '', inline: false }] : []),
  ]) {
    if (!inline && !filesFolder) continue;
    // A file that has gone missing must not cost the text.
    const data = (await attachments.read(token, file).catch(() => undefined))?.toString('base64');
    if (data && inline) result.images.push({ mimeType, data });
    if (data && filesFolder) result.files.push({ name: file, data });
  }
  return result;
}
