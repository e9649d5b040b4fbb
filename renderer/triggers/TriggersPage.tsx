import { GitPullRequest, Plus, Zap } from 'lucide-react';
import { useState } from 'react';
import { listTriggers } from '../../core/api/triggers.ts';
import { Button } from '../kit/Button.tsx';
import { Card, Empty, Page } from '../kit/display.tsx';
import { QueryView } from '../kit/loading.tsx';
import { useRoute } from '../live/queries.ts';
import { RunsCard } from '../runs/RunsCard.tsx';
import { AlertsCard } from './AlertsCard.tsx';
import { DraftsCard } from './DraftsCard.tsx';
import { ListenerCard } from './ListenerCard.tsx';
import { useTriggersText } from './strings.ts';
import TriggerDialog, { type TriggerDraft } from './TriggerDialog.tsx';
import { TriggerRow } from './TriggerRow.tsx';

export default function TriggersPage() {
  const text = useTriggersText();
  const all = useRoute(listTriggers, {}, { topic: 'triggers' });
  const [adding, setAdding] = useState<TriggerDraft>();
  const actions = (
    <div className="cluster">
      <Button icon={GitPullRequest} onClick={() => setAdding({ shepherd: {} })}>
        {text.addShepherd}
      </Button>
      <Button variant="primary" icon={Plus} onClick={() => setAdding({})}>
        {text.add}
      </Button>
    </div>
  );
  return (
    <Page title={text.title} lead={text.lead} action={actions}>
      <QueryView from={all}>
        {({ triggers, drafts, listener }) => (
          <>
            {drafts.length > 0 && <DraftsCard drafts={drafts} />}
            <Card title={text.list} lead={text.listLead}>
              {triggers.map((trigger) => (
                <TriggerRow key={trigger.id} trigger={trigger} />
              ))}
              {triggers.length === 0 && (
                <Empty icon={Zap} title={text.none}>
                  <p>{text.noneBody}</p>
                </Empty>
              )}
            </Card>
            <RunsCard />
            <AlertsCard />
            <ListenerCard {...listener} />
          </>
        )}
      </QueryView>
      {adding && <TriggerDialog {...adding} onClose={() => setAdding(undefined)} />}
    </Page>
  );
}
