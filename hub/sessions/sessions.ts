import * as z from 'zod';
import { clientById } from '../../clients/clients.ts';
import type { SessionView } from '../../core/api/views.ts';
import { holdMemory } from '../../core/session/holds.ts';
import type { Session } from '../../core/session/session.ts';
import { viewOf } from '../../core/session/view.ts';
import type { EventBus } from '../events.ts';
import type { Log } from '../log.ts';
import type { Attachments } from './attachments.ts';
import { BindingTools, Gate, Selection } from './binding.ts';
import { Presence } from './connections.ts';
import { HoldSharing, Holds } from './holds.ts';
import { Announcements, Hooks } from './hooks.ts';
import { Replies } from './messages.ts';
import { OpenChats } from './open-chats.ts';
import { Publisher } from './publisher.ts';
import { Registry, type RegistryParts } from './registry.ts';
import { Tools, WaitTool } from './tools.ts';
import { Waits, type WaitsParts } from './waits.ts';

interface SessionsParts extends RegistryParts, Pick<WaitsParts, 'fingerprintOf'> {
  events: EventBus;
  log: Log;
  attachments: Attachments;
}

export type Sessions = Awaited<ReturnType<typeof openSessions>>;

/** Wires up the loop. Nothing in it knows of HTTP, so a simulation can drive it as the routes do. */
export async function openSessions(given: SessionsParts) {
  const { store, settings, attachments } = given;
  attachments.unclaimed.follow(store);
  const registry = await Registry.open(given);
  const memory = await store.table('holdLimits', holdMemory);
  const usedIds = await store.table('replyIds', z.number());

  const waits = new Waits({ ...given, registry });
  const announcements = new Announcements();
  const parts = { ...given, registry, waits, announcements };
  const holds = new Holds({ ...parts, memory });
  const sharing = new HoldSharing(parts);
  const presence = new Presence({ ...parts, sharing });
  const selection = new Selection(registry, waits, presence);
  const gate = new Gate(parts);
  const openChats = new OpenChats(parts);
  const binding = new BindingTools({ ...parts, selection, gate, presence });
  const waiting = new WaitTool({ ...parts, selection, holds });

  const view = (session: Session): SessionView =>
    viewOf(session, registry.contextOf(session.token), {
      pendingWait: waits.callOf(session.token) !== undefined,
      linked: presence.isLinked(session),
      clientLabel: session.client && clientById(session.client).label,
    });
  const publisher = new Publisher({ ...parts, view });
  presence.changed.subscribe((serverId) => {
    for (const { token } of registry.findBy('server', serverId)) publisher.refresh(token);
  });
  settings.changed.subscribe(() => waits.reviewAll());

  return {
    registry,
    waits,
    presence,
    selection,
    attachments,
    openChats,
    view,
    replies: new Replies({ ...parts, usedIds }),
    hooks: new Hooks({ ...parts, holds, openChats }),
    tools: new Tools({ ...parts, sharing, binding, waiting }),
    stop(reason: 'quit' | 'handover'): void {
      presence.stop();
      registry.workTime.stop();
      waits.stop({ release: reason === 'quit' });
      sharing.stop();
    },
  };
}
