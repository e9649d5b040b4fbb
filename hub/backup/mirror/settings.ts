import * as z from 'zod';
import { SecretFiles } from '../../secrets.ts';

/** The row `setting` is there while the mirror is on. The row `copy` says which copy is this home's. */
export const mirrorRow = z.object({
  place: z.string().optional(),
  id: z.string().optional(),
  claim: z.string().optional(),
  nextClaim: z.string().optional(),
  /** The time of the home's latest loss of data when the copy began. */
  lossAt: z.number().optional(),
});
export type MirrorRow = z.infer<typeof mirrorRow>;

/** The URI may hold a password, so it is a secret's file and not a row. */
export function uriFile(home: string) {
  const files = new SecretFiles<{ uri: string }>(home, 'mirror');
  return {
    read: async () => (await files.read('database')).uri,
    write: (uri: string | null) => (uri ? files.write('database', { uri }) : files.remove('database')),
  };
}
