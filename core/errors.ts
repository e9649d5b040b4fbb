import type { Language, Localized } from './language.ts';

/** What is wrong with one field of an input. Its words follow the field's name: "must be a number". */
export interface FieldProblem extends Localized {
  path: (string | number)[];
}

/** What a reader calls a field, such as its flag or its label, if that is not its name in the request. */
export type FieldNamer = (field: string) => string | undefined;

/** A failure that the caller can act on, worded in every language where it is thrown. `message` is English. */
export class ApiError extends Error {
  readonly status: number;
  readonly code: string;
  readonly words: Localized;
  readonly problems: FieldProblem[] | undefined;

  constructor(status: number, code: string, words: Localized, problems?: FieldProblem[]) {
    super(words.en);
    this.status = status;
    this.code = code;
    this.words = words;
    this.problems = problems;
  }
}

/** The error that a hub answered with. A hub of an earlier release sends only English. */
export function errorFromAnswer(status: number, body: unknown): ApiError {
  const { error, words, problems } = body as Partial<ApiError> & { error: { code: string; message: string } };
  return new ApiError(status, error.code, words ?? wordsOf(error.message), problems);
}

export function inputError(problems: FieldProblem[]): ApiError {
  const words = { en: wordProblems(problems, 'en'), zh: wordProblems(problems, 'zh') };
  return new ApiError(400, 'invalid_input', words, problems);
}

/** For what a schema cannot check. A field inside another is written `source.token`. */
export function fieldError(field: string, words: Localized): ApiError {
  return inputError([{ path: field.split('.'), ...words }]);
}

export function hubStopping(): ApiError {
  return new ApiError(503, 'stopping', { en: 'The hub is stopping.', zh: 'Hub 正在停止。' });
}

export function unknownToken(): ApiError {
  return new ApiError(404, 'token_unknown', {
    en: 'No chat has this token. A token matches only in full.',
    zh: '没有对话使用这个 token，请检查它是否完整。',
  });
}

/** The words of any failure. The system and other programs give only English, which `chineseLead` introduces. */
export function wordsOf(error: unknown, chineseLead?: string): Localized {
  if (error instanceof ApiError) return error.words;
  const message = messageOf(error);
  return { en: message, zh: chineseLead ? `${chineseLead}：${message}` : message };
}

export function wordError(error: unknown, language: Language, nameOf?: FieldNamer): string {
  const problems = error instanceof ApiError && error.problems;
  return problems ? wordProblems(problems, language, nameOf) : wordsOf(error)[language];
}

/** A sentence for each: "name of item 4 of templates must not be empty." */
function wordProblems(problems: FieldProblem[], language: Language, nameOf?: FieldNamer): string {
  const sentences = problems.map(({ path, en, zh }) => {
    // The innermost field that the reader has a name for says all that those around it would.
    const names = path.map((step) => (typeof step === 'string' ? nameOf?.(step) : undefined));
    const start = names.findLastIndex(Boolean);
    const steps = start < 0 ? path : [names[start], ...path.slice(start + 1)];
    if (language === 'zh') {
      const field = steps.map((step) => (typeof step === 'number' ? `第 ${step + 1} 项` : `“${step}”`));
      return `${field.join('的') || '输入'}${zh}。`;
    }
    const field = steps.map((step) => (typeof step === 'number' ? `item ${step + 1}` : step));
    return `${field.reverse().join(' of ') || 'The input'} ${en}.`;
  });
  return sentences.join(language === 'zh' ? '' : ' ');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error or an `ApiError`, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' ? code : undefined;
}

/** Whether the system refused a write for want of room, on the disk or in a quota. */
export function isOutOfSpace(error: unknown): boolean {
  const code = codeOf(error);
  return code === 'ENOSPC' || code === 'EDQUOT';
}
