import type { Localized } from '../../../core/language.ts';

interface Edited {
  text: string;
  /** One line for each thing that changed. */
  details: Localized[];
}

/** What we put in one of the person's files, and how to take it out again. A missing file reads as ''. */
export interface FileEdit {
  path: string;
  /** What the file holds for us, the main thing first. `duplicates` is for a file that should hold nothing of ours. */
  roles: Role[];
  /** Our part is a section of a file of instructions. */
  isSection?: boolean;
  /** An install takes our part out of this file, as an uninstall does. */
  isUnwanted?: boolean;
  apply(text: string): Edited;
  /** `original` is the text without us, where it is known: it has the values that we replaced. */
  withdraw(text: string, original: string | undefined): Edited;
  /** Settings of the person's that keep ours from working. We name them and leave them. */
  obstacles?(text: string): Localized[];
  /** The share of this edit that has one role, so that a check can say which share is wrong. */
  only?(role: Role): FileEdit | undefined;
}

export type Role = 'server' | 'hooks' | 'rule' | 'duplicates';
