import * as z from 'zod';
import { route } from './route.ts';

/** OpenCode's plugin holds this open through each turn, and stops the turn when it is answered. */
export const awaitInterrupt = route<{ interrupt?: true }>('POST /api/agent/interrupt')({
  input: z.object({ conversationId: z.string().min(1).max(200) }),
});
