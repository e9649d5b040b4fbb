// A request on a surface of one line: the tray's menu, or a notification.
import type { RequestView } from '../../core/requests/request.ts';
import { clip } from './sessions.ts';

/** What a menu or a banner shows without cutting it short. */
const COLUMNS = 72;

/** Any character that is not ASCII may be twice as wide. */
function fits(text: string): boolean {
  return !/[\n\t]/.test(text) && text.replace(/[^ -~]/g, '  ').length <= COLUMNS;
}

export interface ShortRequest {
  line: string;
  /** Only when `line` is all that would be approved. */
  mayAllow: boolean;
  /** The rule, if that can be shown whole too. */
  always?: string;
}

export function shortOf({
  kind,
  tool,
  summary,
  detail,
  format,
  always,
  canAnswer,
  cut,
}: RequestView): ShortRequest {
  const whole = `${tool}: ${detail}`;
  const isWhole = kind === 'permission' && format !== 'diff' && !cut && fits(whole);
  if (!isWhole)
    return { line: clip(kind === 'permission' ? `${tool}: ${summary}` : summary, COLUMNS), mayAllow: false };
  return { line: whole, mayAllow: canAnswer, always: always && fits(always) ? always : undefined };
}
