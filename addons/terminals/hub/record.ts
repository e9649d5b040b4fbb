import * as z from 'zod';

/** What is stored of a terminal, under its name. Nothing typed or printed is. */
export const terminalRecord = z.object({
  /** Names its folder and its tmux session. Unlike a name, it is plain ASCII and never used twice. */
  id: z.string().regex(/^t[0-9a-f]+$/),
  /** The tmux that holds it. Without one, the hub does. */
  tmux: z.string().optional(),
  shell: z.string(),
  cwd: z.string(),
  createdAt: z.number(),
  token: z.string().optional(),
});

export type TerminalRecord = z.infer<typeof terminalRecord>;
