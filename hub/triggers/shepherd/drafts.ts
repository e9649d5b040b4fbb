import { randomBytes } from 'node:crypto';
import { type Draft, draft as storedDraft } from '../../../core/api/triggers.ts';
import { ApiError } from '../../../core/errors.ts';
import { OWN_MARK } from '../../../core/triggers/event.ts';
import { requireTrigger, type Trigger } from '../../../core/triggers/trigger.ts';
import type { TriggerContext } from '../context.ts';
import { apiOf, pullRequestOf } from './remote.ts';

const DRAFT_CHARS = 10_000;
/** The text of an older one is still in the session's history, as the agent's report. */
const DRAFTS_PER_SHEPHERD = 20;

export type Drafts = Awaited<ReturnType<typeof openDrafts>>;

/** Comments that a shepherd would like to post. Only the person posts one. */
export async function openDrafts({ hub, triggers, secrets, announce }: TriggerContext) {
  const drafts = await hub.store.table('shepherdDrafts', storedDraft);
  const posting = new Set<string>();
  /** Oldest first. */
  const list = (): Draft[] => [...drafts.values()];
  const draftsOf = (triggerId: string): Draft[] => list().filter((draft) => draft.triggerId === triggerId);

  function add(trigger: Trigger, text: string): void {
    const id = `d_${randomBytes(4).toString('hex')}`;
    const [at, pr] = [hub.clock.now(), pullRequestOf(trigger).name];
    drafts.set(id, { id, triggerId: trigger.id, at, pr, text: text.slice(0, DRAFT_CHARS) });
    for (const old of draftsOf(trigger.id).slice(0, -DRAFTS_PER_SHEPHERD)) drafts.delete(old.id);
    announce();
  }

  function discardAll(triggerId: string): void {
    for (const draft of draftsOf(triggerId)) drafts.delete(draft.id);
  }

  async function settle(id: string, post: boolean, text?: string): Promise<void> {
    const draft = drafts.get(id);
    if (!draft || posting.has(id))
      throw new ApiError(404, 'draft_unknown', { en: 'No draft has this id.', zh: '这份草稿已不存在。' });
    if (post) {
      const trigger = requireTrigger(triggers, draft.triggerId);
      posting.add(id);
      try {
        const api = await apiOf(hub, trigger, await secrets.read(trigger.id));
        await api.comment(pullRequestOf(trigger).pr, `${text ?? draft.text}\n\n${OWN_MARK}`);
      } finally {
        posting.delete(id);
      }
    }
    drafts.delete(id);
    announce();
    await hub.store.saved();
  }

  return { list, add, discardAll, settle };
}
