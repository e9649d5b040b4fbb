import { type ListenerView, setListener } from '../../core/api/triggers.ts';
import { Card, Problem, Row } from '../kit/display.tsx';
import { NumberInput, Switch } from '../kit/inputs.tsx';
import { act } from '../kit/toast.tsx';
import { useTriggersText } from './strings.ts';

export function ListenerCard({ url, problem }: ListenerView) {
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
