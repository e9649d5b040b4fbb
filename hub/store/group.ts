import type { JournalLine } from './journal.ts';
import type { LiveState } from './recover.ts';

/** The changes that go to disk in one write. */
export class Group {
  readonly line: JournalLine = { patches: [], history: [] };
  readonly undo: ((state: LiveState) => void)[] = [];
  resolve: () => void = () => {};
  reject: (error: unknown) => void = () => {};
  readonly saved = new Promise<void>((resolve, reject) => Object.assign(this, { resolve, reject }));

  constructor() {
    this.saved.catch(() => {}); // Not every change has someone waiting for it.
  }

  rollBack(state: LiveState): void {
    for (const undo of this.undo.toReversed()) undo(state);
  }
}
