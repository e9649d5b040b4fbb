import { type ComponentType, lazy } from 'react';
import type { SessionView } from '../../core/api/views.ts';
import type { Localized } from '../../core/language.ts';
import { Overview } from './Overview.tsx';

/** The tabs of the right-hand column, in order. */
export const DETAIL_TABS: { id: string; label: Localized; View: ComponentType<{ session: SessionView }> }[] =
  [
    { id: 'overview', label: { en: 'Overview', zh: '概览' }, View: Overview },
    {
      id: 'goal',
      label: { en: 'Goal', zh: '目标' },
      View: lazy(async () => ({ default: (await import('../goals/GoalTab.tsx')).GoalTab })),
    },
    {
      id: 'context',
      label: { en: 'Context', zh: '上下文' },
      View: lazy(async () => ({ default: (await import('../context/ContextTab.tsx')).ContextTab })),
    },
  ];
