import * as z from 'zod';
import { route } from './route.ts';

/** Without `ids`, all that are shown. */
export const dismissNotices = route<{ dismissed: string[] }>('POST /api/notices/dismiss')({
  input: z.object({ ids: z.array(z.string()).optional() }),
});
