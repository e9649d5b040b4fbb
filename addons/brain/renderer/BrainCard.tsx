import { RotateCw } from 'lucide-react';
import { useState } from 'react';
import { RUN_AGENTS } from '../../../core/runs/run.ts';
import { Button } from '../../../renderer/kit/Button.tsx';
import { CopyLine } from '../../../renderer/kit/Copy.tsx';
import { Dialog, FormDialog } from '../../../renderer/kit/Dialog.tsx';
import { Card, Pill, Row } from '../../../renderer/kit/display.tsx';
import { Field, Select, Switch } from '../../../renderer/kit/inputs.tsx';
import { QueryView } from '../../../renderer/kit/loading.tsx';
import { act } from '../../../renderer/kit/toast.tsx';
import { call } from '../../../renderer/live/api.ts';
import { useRoute } from '../../../renderer/live/queries.ts';
import { type BrainChange, type BrainStatus, brainStatus, changeBrain } from '../core/api.ts';
import { useBrainText } from './strings.ts';

const TONES = {
  starting: 'grey',
  running: 'green',
  degraded: 'amber',
  noAgent: 'red',
  crashed: 'red',
} as const;
const AGENT_OPTIONS = RUN_AGENTS.map((value) => ({ value, label: value }));

const change = (settings: BrainChange): void => void act(changeBrain, settings);

export function BrainCard() {
  const text = useBrainText();
  const status = useRoute(brainStatus, {}, { topic: 'brain' });
  const isOn = !!(status.data?.settings.enabled || status.data?.process);
  const toggle = (
    <Switch
      hideLabel
      label={text.turnOn}
      checked={isOn}
      disabled={!status.data}
      onChange={(enabled) => change({ enabled })}
    />
  );
  return (
    <Card title={text.title} lead={text.lead} action={toggle}>
      <QueryView from={status}>{(data) => isOn && <Details {...data} />}</QueryView>
    </Card>
  );
}

function Details({ settings, process }: BrainStatus) {
  const text = useBrainText();
  const [isConfirming, setConfirming] = useState(false);
  const skip = (): void => {
    setConfirming(false);
    change({ skipApprovals: true });
  };
  return (
    <>
      <StateRow process={process} />
      <Row label={text.agent}>
        <Select
          label={text.agent}
          value={settings.agent}
          options={AGENT_OPTIONS}
          onChange={(agent) => change({ agent })}
        />
      </Row>
      <PathRow path={settings.agentPath} />
      <Row label={text.skip} hint={settings.skipApprovals ? text.skipWarning : text.skipHint}>
        <Switch
          hideLabel
          label={text.skip}
          checked={settings.skipApprovals}
          onChange={(on) => (on ? setConfirming(true) : change({ skipApprovals: false }))}
        />
      </Row>
      {process?.url && (
        <Row label={text.baseUrl}>
          <CopyLine value={process.url} />
        </Row>
      )}
      <Row label={text.key} hint={text.keyHint}>
        <CopyLine value="pchat brain key" />
      </Row>
      <Row label={text.openClaw} hint={text.openClawHint}>
        <CopyLine value="pchat openclaw setup" />
      </Row>
      {isConfirming && (
        <Dialog
          title={text.skip}
          onClose={() => setConfirming(false)}
          submit={{ label: text.skip, run: skip, danger: true }}
        >
          <p>{text.skipWarning}</p>
        </Dialog>
      )}
    </>
  );
}

function PathRow({ path }: { path: string }) {
  const text = useBrainText();
  const [isEditing, setEditing] = useState(false);
  const close = (): void => setEditing(false);
  return (
    <Row label={text.program} hint={path || text.onPath}>
      <Button small onClick={() => setEditing(true)}>
        {text.setPath}
      </Button>
      {isEditing && (
        <FormDialog
          title={text.setPath}
          save={(values) => call(changeBrain, { agentPath: values.text('agentPath') ?? '' }).then(close)}
          onClose={close}
        >
          <Field
            name="agentPath"
            label={text.program}
            hint={text.pathHint}
            defaultValue={path}
            spellCheck={false}
          />
        </FormDialog>
      )}
    </Row>
  );
}

function StateRow({ process }: Pick<BrainStatus, 'process'>) {
  const text = useBrainText();
  const { phase = 'crashed', host, health, problem } = process ?? {};
  const lacksAgent = health?.cursor === false;
  const state = lacksAgent ? 'noAgent' : health?.status === 'degraded' ? 'degraded' : phase;
  const isFailing = health && health.consecutiveFailures + health.consecutiveTimeouts > 0;
  const trouble = problem
    ? `${problem} ${text.retrying}`
    : isFailing
      ? text.lastError(health.lastErrorMsg)
      : health?.modelsError;
  const label = (
    <>
      <Pill tone={trouble && state === 'running' ? 'amber' : TONES[state]}>{text.states[state]}</Pill>
      {host === 'alone' && <small>{text.alone}</small>}
    </>
  );
  return (
    <Row label={label} hint={lacksAgent ? text.noAgent(health.agent) : trouble}>
      <Button small icon={RotateCw} onClick={() => change({})}>
        {text.restart}
      </Button>
    </Row>
  );
}
