import { randomBytes } from 'node:crypto';
import type { Draft } from '../../../core/api/triggers.ts';
import { ApiError } from '../../../core/errors.ts';
import { OWN_MARK } from '../../../core/triggers/event.ts';
import type { Trigger } from '../../../core/triggers/trigger.ts';
import type { Table } from '../../store/table.ts';
import { requireTrigger, type TriggerContext } from '../context.ts';
import { apiOf, pullRequestOf } from './remote.ts';

const DRAFT_CHARS = 10_000;
/** The text of an older one is still in the session's history, as the agent's report. */
const DRAFTS_PER_SHEPHERD = 20;

/** Comments that a shepherd would like to post. Only the person posts one. */
export class Drafts {
  readonly #shared: TriggerContext;
  readonly #drafts: Table<Draft>;
  readonly #posting = new Set<string>();

  constructor(shared: TriggerContext, drafts: Table<Draft>) {
    this.#shared = shared;
    this.#drafts = drafts;
  }

  list(): Draft[] {
    return [...this.#drafts.values()];
  }

  add(trigger: Trigger, text: string): void {
    const id = `d_${randomBytes(4).toString('hex')}`;
    const [at, pr] = [this.#shared.hub.clock.now(), pullRequestOf(trigger).name];
    this.#drafts.set(id, { id, triggerId: trigger.id, at, pr, text: text.slice(0, DRAFT_CHARS) });
    for (const old of this.#draftsOf(trigger.id).slice(0, -DRAFTS_PER_SHEPHERD)) this.#drafts.delete(old.id);
    this.#shared.announce();
  }

  discardAll(triggerId: string): void {
    for (const draft of this.#draftsOf(triggerId)) this.#drafts.delete(draft.id);
  }

  async settle(id: string, post: boolean, text?: string): Promise<void> {
    const { hub, triggers, secrets, announce } = this.#shared;
    const draft = this.#drafts.get(id);
    if (!draft || this.#posting.has(id))
      throw new ApiError(404, 'draft_unknown', { en: 'No draft has this id.', zh: '这份草稿已不存在。' });
    if (post) {
      const trigger = requireTrigger(triggers, draft.triggerId);
      this.#posting.add(id);
      try {
        const api = await apiOf(this.#shared, trigger, await secrets.read(trigger.id));
        await api.comment(pullRequestOf(trigger).pr, `${text ?? draft.text}\n\n${OWN_MARK}`);
      } finally {
        this.#posting.delete(id);
      }
    }
    this.#drafts.delete(id);
    announce();
    await hub.store.saved();
  }

  /** Oldest first. */
  #draftsOf(triggerId: string): Draft[] {
    return this.list().filter((draft) => draft.triggerId === triggerId);
  }
}
