import { useState } from 'react';
import { type Draft, settleDraft } from '../../core/api/triggers.ts';
import { Button } from '../kit/Button.tsx';
import { Card } from '../kit/display.tsx';
import { Lines } from '../kit/fields.tsx';
import { dotted, formatTime } from '../kit/format.ts';
import { act } from '../kit/toast.tsx';
import { useTriggersText } from './strings.ts';

export function DraftsCard({ drafts }: { drafts: Draft[] }) {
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
