// The arguments of the chat tools. A model's loose typing is forgiven wherever its meaning is plain.
import * as z from 'zod';
import { isRecord, parseOrUndefined } from '../json.ts';
import { LIMITS } from '../limits.ts';
import { REPORT_STATUSES } from '../session/message.ts';
import { BINDING_CHOICES } from './sessions.ts';

const DAY_MS = 86_400_000;
const MAX_OPTIONS = 50;
const TITLE_CHARS = 200;
const CHECKPOINT_ITEMS = 100;

const ALIASES: Record<string, string> = {
  'pchat-token': 'token',
  pchat_token: 'token',
  pchatToken: 'token',
  cursorTitle: 'title',
  cursor_title: 'title',
  composer_id: 'composerId',
  plan_label: 'planLabel',
  new_plan: 'newPlan',
  next_step: 'nextStep',
  propose_goal: 'proposeGoal',
  wake_in_minutes: 'wakeInMinutes',
  renewal_only: 'renewalOnly',
  question: 'prompt',
};

const STATUS_WORDS: Record<string, string> = {
  in_progress: 'progress',
  'in progress': 'progress',
  working: 'progress',
  complete: 'done',
  completed: 'done',
  finished: 'done',
};

/** Gives each argument its one name, and drops the nulls and blanks that stand for "not given". */
function tidy(given: unknown): unknown {
  if (!isRecord(given)) return given;
  const entries = Object.entries(given).filter(([, value]) => value !== null && value !== '');
  return Object.fromEntries(
    entries.map(([name, value]) => [Object.hasOwn(ALIASES, name) ? ALIASES[name] : name, value]),
  );
}

function fromJsonText(value: unknown): unknown {
  return (typeof value === 'string' && /^\s*[[{]/.test(value) && parseOrUndefined(value)) || value;
}

const lower = (value: unknown): unknown => (typeof value === 'string' ? value.trim().toLowerCase() : value);
/** Not `String` alone, which throws on an object such as `{"toString": 0}`. */
const wordOf = (value: unknown): string =>
  [value].flat().some((each) => typeof each === 'object') ? '' : String(lower(value));
const text = z.preprocess((value) => (typeof value === 'number' ? String(value) : value), z.string());
const clipped = (chars: number) => text.transform((value) => value.trim().slice(0, chars));
const flag = z.preprocess((value) => {
  const word = wordOf(value);
  return ['true', 'yes', '1'].includes(word) ? true : ['false', 'no', '0'].includes(word) ? false : value;
}, z.boolean());

/** A list, or one item, or a list written as JSON text. An item may be `{label}`. */
const list = (maxItems: number) =>
  z.preprocess(
    (value) =>
      [fromJsonText(value)]
        .flat()
        .slice(0, maxItems + 1)
        .map((item) => (item as { label?: unknown } | null)?.label ?? item),
    z.array(clipped(1000)).max(maxItems),
  );

/** The id alone, or as much of the result's first line as the model has copied with it. */
const messageId = clipped(300).transform((line) => /^(?:\[\w+\] )?(?:id=)?(\S+)/.exec(line)?.[1]);

const checkpoint = z.object({
  goal: clipped(2000).optional(),
  decisions: list(CHECKPOINT_ITEMS).optional(),
  openItems: list(CHECKPOINT_ITEMS).optional(),
  files: list(CHECKPOINT_ITEMS).optional(),
});

const proposal = z.object({
  text: clipped(2000),
  verify: list(20),
  protect: list(100).default([]),
});

const fields = z.object({
  token: clipped(200).optional(),
  title: clipped(TITLE_CHARS).optional(),
  composerId: clipped(200).optional(),
  workspace: clipped(4096).optional(),
  planLabel: clipped(TITLE_CHARS).optional(),
  newPlan: flag.optional(),
  choice: z.preprocess(lower, z.enum(BINDING_CHOICES)).optional(),
  prompt: text.optional(),
  status: z
    .preprocess((value) => STATUS_WORDS[wordOf(value)] ?? lower(value), z.enum(REPORT_STATUSES))
    .optional(),
  nextStep: clipped(1000).optional(),
  options: list(MAX_OPTIONS).optional(),
  multiple: flag.optional(),
  checkpoint: z.preprocess((value) => tidy(fromJsonText(value)), checkpoint).optional(),
  playbooks: list(100).optional(),
  proposeGoal: z.preprocess((value) => tidy(fromJsonText(value)), proposal).optional(),
  wakeInMinutes: z.coerce.number().min(0).max(LIMITS.wakeMinutes).optional(),
  renewalOnly: flag.optional(),
  seen: messageId.optional().catch(undefined),
});

export const toolArguments = z.preprocess(tidy, fields);
export type ToolArguments = z.infer<typeof fields>;

export const pollArguments = z.preprocess(
  tidy,
  fields.extend({
    token: z.string().max(200),
    timeoutMs: z.int().min(0).max(DAY_MS).default(28_000),
  }),
);
