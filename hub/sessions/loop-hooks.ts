import type { Library } from '../../core/context/playbook.ts';
import type { Language } from '../../core/language.ts';
import type { RunTurn, TurnResult } from '../../core/runs/turn.ts';
import type { Session } from '../../core/session/session.ts';

/** Where a capability can step into the loop. It declares those that it needs. */
export interface LoopHooks {
  /** Reads what an automatic round or a verification depends on. It must not reject. */
  beforeRound?(token: string): Promise<void>;
  /** A line for the preflight of a session whose workspace exists. */
  preflight?(session: Session, workspace: string, language: Language): Promise<string | undefined>;
  /** Answers from memory: a message must never wait for a file. */
  playbooksOf?(workspace: string | null): Library | undefined;
  /** For a workspace that has an environment of its own, as a headless run's worktree does. */
  verifierEnv?(workspace: string): Promise<NodeJS.ProcessEnv> | undefined;
  /** Takes charge of a headless run's turn, as a shepherd does. Gives nothing for a turn that is not its own. */
  runTurn?(turn: RunTurn): Promise<TurnResult> | undefined;
  /** Rejects if there is no room for an image of that size. */
  beforeImage?(bytes: number): Promise<void>;
  /** Removes what deleted sessions have left. If the hub dies meanwhile, the next one calls it again. */
  afterDelete?(): Promise<void>;
}

/** One set of hooks that calls all those in `declared`, which fills as the capabilities start. */
export function combineHooks(declared: readonly LoopHooks[]): Required<LoopHooks> {
  return {
    async beforeRound(token) {
      await Promise.all(declared.map((each) => each.beforeRound?.(token)));
    },
    async preflight(...about) {
      const lines = await Promise.all(declared.map((each) => each.preflight?.(...about)));
      return lines.filter(Boolean).join('\n') || undefined;
    },
    playbooksOf: (workspace) => declared.map((each) => each.playbooksOf?.(workspace)).find(Boolean),
    verifierEnv: (workspace) => declared.map((each) => each.verifierEnv?.(workspace)).find(Boolean),
    runTurn: (turn) => declared.map((each) => each.runTurn?.(turn)).find(Boolean),
    async afterDelete() {
      for (const each of declared) await each.afterDelete?.();
    },
    async beforeImage(bytes) {
      for (const each of declared) await each.beforeImage?.(bytes);
    },
  };
}
