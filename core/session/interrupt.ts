// The person's Interrupt: a pause that also refuses the agent's tools, until it waits or is resumed.
import { setPaused } from './person.ts';
import type { Transaction } from './transaction.ts';

export function askInterrupt(tx: Transaction): void {
  setPaused(tx, true);
}
