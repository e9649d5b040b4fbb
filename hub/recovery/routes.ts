import { dismissNotices } from '../../core/api/notices.ts';
import type { Hub } from '../hub.ts';
import { watchAttachments } from './lost-attachments.ts';

export async function serveRecovery(hub: Hub): Promise<void> {
  await watchAttachments(hub);
  hub.api.serve(dismissNotices, ({ ids }) => ({ dismissed: hub.notices.dismiss(ids) }));
}
