// What follows from a `done`: the goal completes, the agent tries again, or the person is called.
import type { Language } from '../language.ts';
import { block } from '../session/breakers.ts';
import { enqueue, inOrder, withdrawQueued } from '../session/message.ts';
import { addNote, newMessage, type Transaction } from '../session/transaction.ts';
import { quoted } from '../wording/markers.ts';
import { type Checklist, wordMissing } from './checklist.ts';
import {
  type Attempt,
  attemptCount,
  DEFAULT_MAX_RETRIES,
  type FileChange,
  type Goal,
  type VerificationResult,
} from './goal.ts';
import { GOAL_NOTES } from './notes.ts';
import { GOAL_WORDS, wordChecklist } from './to-agent.ts';

const KEPT_ATTEMPTS = 50;
const NAMED_PATHS = 10;

/** Settles a claim by the checklist alone. Undefined when that leaves the last word to the goal's verifier. */
export function judgeChecklist(
  tx: Transaction,
  list: Checklist,
  goal: Goal | undefined,
): Checklist | undefined {
  const { language, now } = tx;
  const notes = GOAL_NOTES[language];
  const isOpen = list.done < list.total || list.total === 0;
  const doubt = doubtAbout(list, isOpen, tx);
  if (!isOpen && !doubt && goal) return undefined;
  closeClaim(tx);
  if (doubt) {
    block(tx, 'checklist', doubt);
    return list;
  }
  if (isOpen) {
    // An agent that says done after each item is making progress, not failing.
    const times = list.sentBack && list.done <= list.sentBack.done ? list.sentBack.times + 1 : 1;
    const spent = times >= (goal?.spec.maxRetries ?? DEFAULT_MAX_RETRIES) && times > 1;
    if (spent) block(tx, 'retries', notes.stillOpen(times));
    else sendBack(tx, `${GOAL_WORDS[language].notDone} ${wordChecklist(list, language)}`);
    return { ...list, sentBack: spent ? undefined : { done: list.done, times } };
  }
  if (!list.regressionAsked) {
    sendBack(tx, wordChecklist(list, language));
    return { ...list, regressionAsked: true };
  }
  complete(tx, 'checklist', notes.unverified);
  return { ...list, finishedAt: now };
}

/** Why only the person can say whether the list is finished. Items that have gone wait until the rest are done. */
function doubtAbout(list: Checklist, isOpen: boolean, { language }: Transaction): string | undefined {
  const notes = GOAL_NOTES[language];
  if (list.fault) return notes.checklistUnreadable(list.path, list.fault);
  if (isOpen) return list.unreadable ? notes.checklistGone(list.path) : undefined;
  return list.dropped ? notes.itemsDropped(wordMissing(list)) : undefined;
}

/** Settles a claim by what the verification found, and gives the goal as it then stands. */
export function judgeGoal(tx: Transaction, goal: Goal, result: VerificationResult): Goal {
  const { language, now } = tx;
  const [notes, words] = [GOAL_NOTES[language], GOAL_WORDS[language]];
  const { runs, summary, setupError } = result;
  const number = attemptCount(goal) + 1;
  const after = (outcome: Attempt['outcome'], change: Partial<Goal>, messageId?: string): Goal => {
    const attempt = { number, at: now, outcome, commit: summary?.commit ?? null, messageId };
    return {
      ...goal,
      ...change,
      survey: summary,
      lastRuns: runs,
      attempts: [...goal.attempts, attempt].slice(-KEPT_ATTEMPTS),
    };
  };
  const blocked = (outcome: Attempt['outcome'], cause: string, reason: string, feedback?: string): Goal => {
    block(tx, cause, reason);
    // It stays queued until the person resumes.
    return after(outcome, { blockedAt: now }, feedback && sendBack(tx, feedback));
  };

  const breaches = wordBreaches(summary?.changes ?? [], tx);
  // The claim stays open, so Resume verifies again and the agent never hears of it.
  if (setupError && !breaches) return blocked('setup', 'setup', notes.setup(setupError));
  closeClaim(tx);
  if (breaches) return blocked('tampered', 'tampered', breaches, `${breaches} ${words.restore}`);

  const failed = runs.find(({ outcome }) => outcome !== 'passed');
  if (failed) {
    const failures = goal.failures + 1;
    const { maxRetries } = goal.spec;
    const tell = (...extra: string[]): string =>
      `${[words.notDone, words.failed(failed), ...extra, words.tryAgain].join(' ')}${failed.output && `\n${words.output}\n${quoted(failed.output)}`}`;
    if (failures >= maxRetries)
      return { ...blocked('failed', 'retries', notes.retries(failures), tell()), failures };
    return after('failed', { failures }, sendBack(tx, tell(words.count(failures, maxRetries))));
  }
  const shortfall = wordShortfall(result, language);
  if (shortfall) return blocked('floor', 'floor', shortfall, `${shortfall} ${words.restore}`);
  const reason = notes.passed(number);
  complete(tx, 'goal', reason);
  return after('passed', { failures: 0, end: { state: 'completed', reason, at: now } });
}

function sendBack(tx: Transaction, text: string): string {
  const message = newMessage(tx, { source: 'verifier', text });
  enqueue(tx, message);
  return message.id;
}

/** A verdict that has not gone out yet is about work, or a goal, that has since changed. */
export function withdrawVerdicts(tx: Transaction): void {
  for (const { message } of inOrder(tx.session)) {
    if (message.source === 'verifier') withdrawQueued(tx, message.id);
  }
}

export function closeClaim(tx: Transaction): void {
  if (tx.session.report) tx.session.report.claim = undefined;
  withdrawVerdicts(tx);
}

function complete(tx: Transaction, cause: string, reason: string): void {
  tx.session.focus = undefined;
  tx.session.attention = { kind: 'done', cause, reason, since: tx.now };
  addNote(tx, 'completed', reason);
}

/** Why a pass is not enough. Empty when it is. */
export function wordShortfall(
  { fallen, notRun = [] }: Pick<VerificationResult, 'fallen' | 'notRun'>,
  language: Language,
): string {
  const notes = GOAL_NOTES[language];
  const silent = notRun.length > 0 ? [notes.notRun(namePaths(notRun))] : [];
  return [...fallen.map(notes.fallen), ...silent].join(' ');
}

function namePaths(paths: string[]): string {
  return paths.slice(0, NAMED_PATHS).join(', ') + (paths.length > NAMED_PATHS ? ', …' : '');
}

function wordBreaches(changes: FileChange[], { language }: Transaction): string {
  const notes = GOAL_NOTES[language];
  const word = (rule: FileChange['breach'], sentence: (paths: string) => string): string[] => {
    const paths = changes.filter(({ breach }) => breach === rule).map(({ path }) => path);
    return paths.length > 0 ? [sentence(namePaths(paths))] : [];
  };
  return [...word('protected', notes.protectedChanged), ...word('outside', notes.outsideAllowed)].join(' ');
}
