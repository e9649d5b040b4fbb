import { GitPullRequest, Plus, Zap } from 'lucide-react';
import { useState } from 'react';
import {
  type Draft,
  type ListenerView,
  listTriggers,
  setListener,
  settleDraft,
} from '../../core/api/triggers.ts';
import { Button } from '../kit/Button.tsx';
import { Card, Empty, Page, Problem, Row } from '../kit/display.tsx';
import { dotted, formatTime } from '../kit/format.ts';
import { Lines, NumberInput, Switch } from '../kit/inputs.tsx';
import { QueryView } from '../kit/loading.tsx';
import { act } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';
import { RunsCard } from '../runs/RunsCard.tsx';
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
            <ListenerCard {...listener} />
          </>
        )}
      </QueryView>
      {adding && <TriggerDialog {...adding} onClose={() => setAdding(undefined)} />}
    </Page>
  );
}

function DraftsCard({ drafts }: { drafts: Draft[] }) {
  const text = useTriggersText();
  return (
    <Card title={text.drafts} lead={text.draftsLead}>
      {drafts.map((draft) => (
        <DraftComment key={draft.id} draft={draft} />
      ))}
    </Card>
  );
}

function DraftComment({ draft: { id, pr, at, text: written } }: { draft: Draft }) {
  const text = useTriggersText();
  const [body, setBody] = useState(written);
  return (
    <div className="stack">
      <Lines
        label={dotted(pr, formatTime(at))}
        rows={3}
        value={body}
        onChange={({ target }) => setBody(target.value)}
      />
      <div className="cluster">
        <Button small variant="primary" onClick={() => act(settleDraft, { id, post: true, text: body })}>
          {text.post}
        </Button>
        <Button small onClick={() => act(settleDraft, { id, post: false })}>
          {text.discard}
        </Button>
      </div>
    </div>
  );
}

function ListenerCard({ url, problem }: ListenerView) {
  const text = useTriggersText();
  const current = url ? new URL(url) : undefined;
  const host = current?.hostname.replace(/[[\]]/g, '') ?? '127.0.0.1';
  const listen = (port: number | undefined) =>
    act(setListener, { address: port === undefined ? null : { host, port } });
  const toggle = (
    <Switch
      hideLabel
      label={text.listener}
      checked={!!(url || problem)}
      onChange={(on) => listen(on ? 0 : undefined)}
    />
  );
  return (
    <Card title={text.listener} lead={text.listenerLead} action={toggle}>
      <Problem text={problem} />
      {current && (
        <Row label={text.port} hint={url}>
          <NumberInput name="port" label={text.port} value={Number(current.port || 80)} onCommit={listen} />
        </Row>
      )}
    </Card>
  );
}
