import * as z from 'zod';
import { reviewBudgets } from '../../core/session/breakers.ts';
import { holdMemory } from '../../core/session/holds.ts';
import type { Session } from '../../core/session/session.ts';
import type { EventBus } from '../events.ts';
import type { Log } from '../log.ts';
import type { Attachments } from './attachments.ts';
import { Binding } from './binding.ts';
import { Connections } from './connections.ts';
import { Holds } from './holds.ts';
import { ExpectedCalls, Hooks } from './hooks.ts';
import { Replies } from './messages.ts';
import { OpenChats } from './open-chats.ts';
import { Publisher } from './publisher.ts';
import { Registry, type RegistryParts } from './registry.ts';
import { Tools } from './tools.ts';

interface SessionsParts extends RegistryParts {
  events: EventBus;
  log: Log;
  attachments: Attachments;
}

export type Sessions = Awaited<ReturnType<typeof openSessions>>;

/** Wires up the loop. Nothing in it knows of HTTP, so a simulation can drive it as the routes do. */
export async function openSessions(given: SessionsParts) {
  const { store, settings, attachments } = given;
  attachments.follow(store);
  const registry = await Registry.open(given);
  const memory = await store.table('holdLimits', holdMemory);
  const usedIds = await store.table('replyIds', z.number());

  const { waits } = registry;
  let dailyRounds = settings.current.maxDailyRounds;
  settings.changed.subscribe(() => {
    const isNewLimit = dailyRounds !== settings.current.maxDailyRounds;
    dailyRounds = settings.current.maxDailyRounds;
    for (const { token, attention } of isNewLimit ? registry.all() : [])
      if (attention?.cause === 'daily') registry.change(token, reviewBudgets);
    waits.advanceAll();
  });
  const parts = { ...given, registry, waits, expectedCalls: new ExpectedCalls() };
  const holds = new Holds({ ...parts, memory });
  const connections = new Connections({ ...parts, holds });
  const binding = new Binding({ ...parts, connections });
  const publisher = new Publisher({ ...parts, connections });
  const openChats = new OpenChats(parts);

  return {
    registry,
    waits,
    connections,
    binding,
    attachments,
    openChats,
    view: (session: Session) => publisher.view(session),
    showTool: publisher.showTool.bind(publisher),
    replies: new Replies({ ...parts, usedIds }),
    hooks: new Hooks({ ...parts, holds, openChats }),
    tools: new Tools({ ...parts, holds, binding }),
    stop(reason: 'quit' | 'handover'): void {
      connections.stop();
      registry.workTime.stop();
      registry.signsOfLife.stop();
      waits.stop({ release: reason === 'quit' });
      holds.stop();
    },
  };
}
