import { useState } from 'react';
import { MIRROR_TOPIC, type MirrorStatus, mirrorStatus, setMirror } from '../../core/api/mirror.ts';
import { Button } from '../kit/Button.tsx';
import { CopyLine } from '../kit/Copy.tsx';
import { FormDialog, type FormValues } from '../kit/Dialog.tsx';
import { Card, Pill, Problem, Row } from '../kit/display.tsx';
import { dotted, formatSpan, useNow } from '../kit/format.ts';
import { Field } from '../kit/inputs.tsx';
import { act } from '../kit/toast.tsx';
import { call } from '../live/api.ts';
import { useRoute } from '../live/queries.ts';
import { useBackupText } from './strings.ts';

const TONES = { off: 'grey', synced: 'green', behind: 'blue', failing: 'red' } as const;

export function BackupCard() {
  const text = useBackupText();
  const { data } = useRoute(mirrorStatus, {}, { topic: MIRROR_TOPIC });
  return (
    <Card title={text.title} lead={text.lead}>
      <Row label={text.file} hint={text.fileHint}>
        <CopyLine value="pchat backup chats.tar.gz" />
      </Row>
      {data && <MirrorRow {...data.mirror} />}
    </Card>
  );
}

function MirrorRow({ state, place, copy, behindSince, problem }: MirrorStatus) {
  const text = useBackupText();
  const [editing, setEditing] = useState(false);
  const isOn = state !== 'off';
  async function save(values: FormValues): Promise<void> {
    await call(setMirror, { uri: values.text('uri') ?? '' });
    setEditing(false);
  }
  const label = (
    <>
      {text.mirror}
      <Pill tone={TONES[state]}>{text.states[state]}</Pill>
    </>
  );
  const hint = (
    <>
      {isOn ? dotted(place, copy && text.copy(copy)) : text.mirrorHint}
      {behindSince && <Lag since={behindSince} />}
      <Problem text={problem} />
    </>
  );
  return (
    <Row label={label} hint={hint}>
      <Button small onClick={() => setEditing(true)}>
        {isOn ? text.change : text.setUp}
      </Button>
      {isOn && (
        <Button small onClick={() => act(setMirror, { uri: null })}>
          {text.turnOff}
        </Button>
      )}
      {editing && (
        <FormDialog title={text.mirror} save={save} onClose={() => setEditing(false)}>
          <Field
            name="uri"
            type="password"
            label={text.uri}
            hint={text.uriHint}
            placeholder="mongodb://"
            required
          />
        </FormDialog>
      )}
    </Row>
  );
}

function Lag({ since }: { since: number }) {
  const now = useNow(1000);
  return ` · ${useBackupText().behind(formatSpan(Math.max(1000, now - since)))}`;
}
