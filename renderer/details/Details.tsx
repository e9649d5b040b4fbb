import { type ComponentType, lazy, useDeferredValue } from 'react';
import type { SessionView } from '../../core/api/views.ts';
import type { Localized } from '../../core/language.ts';
import { Overview } from './Overview.tsx';
import './details.css';
import { X } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { IconButton } from '../kit/Button.tsx';
import { Boundary } from '../kit/loading.tsx';
import { useKitText } from '../kit/strings.ts';
import { useLanguage } from '../kit/text.ts';
import { useSession } from '../live/store.ts';
import { useDetailsText } from './strings.ts';

/** The tabs of the right-hand column, in order. */
const DETAIL_TABS: { id: string; label: Localized; View: ComponentType<{ session: SessionView }> }[] = [
  { id: 'overview', label: { en: 'Overview', zh: '概览' }, View: Overview },
  { id: 'goal', label: { en: 'Goal', zh: '目标' }, View: lazy(() => import('../goals/GoalTab.tsx')) },
  {
    id: 'context',
    label: { en: 'Context', zh: '上下文' },
    View: lazy(() => import('../context/ContextTab.tsx')),
  },
];

export function Details({ token, onClose }: { token: string; onClose(): void }) {
  const text = useDetailsText();
  const { close } = useKitText();
  const language = useLanguage();
  const session = useSession(token);
  // The conversation shows first.
  const isFilled = useDeferredValue(true, false);

  if (!session) return null;
  return (
    <Tabs.Root asChild defaultValue="overview">
      <aside className="details glass" aria-label={text.details}>
        <div className="details-head">
          <Tabs.List className="segmented" aria-label={text.details}>
            {DETAIL_TABS.map(({ id, label }) => (
              <Tabs.Trigger key={id} value={id} className="segment">
                {label[language]}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          <IconButton icon={X} label={close} onClick={onClose} />
        </div>
        {DETAIL_TABS.map(({ id, View }) => (
          <Tabs.Content key={id} value={id} className="details-body">
            <Boundary key={token}>{isFilled && <View session={session} />}</Boundary>
          </Tabs.Content>
        ))}
      </aside>
    </Tabs.Root>
  );
}
