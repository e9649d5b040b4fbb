import { MessageCircleReply, Plus } from 'lucide-react';
import { useState } from 'react';
import * as routes from '../../core/api/channels.ts';
import { CHAT_SERVICE_NAMES, CHAT_SERVICES, type ChatService } from '../../core/channels/services.ts';
import { Button } from '../kit/Button.tsx';
import { FormDialog, type FormValues } from '../kit/Dialog.tsx';
import { Card, Empty } from '../kit/display.tsx';
import { Field, Segmented } from '../kit/inputs.tsx';
import { useLanguage } from '../kit/text.ts';
import { useAct } from '../kit/toast.tsx';
import { call } from '../live/api.ts';
import { ChannelRow } from './ChannelRow.tsx';
import { PairingDialog } from './PairingDialog.tsx';
import { usePhoneText } from './strings.ts';

type OnCode = (pairing: routes.Pairing & { id: string }) => void;

/** The channels that take answers. */
export function BotsCard({ channels }: { channels: routes.ChannelView[] }) {
  const text = usePhoneText();
  const [adding, setAdding] = useState(false);
  const [pairing, setPairing] = useState<Parameters<OnCode>[0]>();
  const pairs = channels.find(({ id }) => id === pairing?.id);
  const add = (
    <Button small variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      {text.addBot}
    </Button>
  );
  return (
    <Card title={text.bots} lead={text.botsLead} action={add}>
      {channels.map((channel) => (
        <ChannelRow key={channel.id} channel={channel}>
          {!channel.paired && <PairButton id={channel.id} label={text.pair} onCode={setPairing} />}
        </ChannelRow>
      ))}
      {channels.length === 0 && (
        <Empty icon={MessageCircleReply} title={text.noBots}>
          <p>{text.noBotsBody}</p>
        </Empty>
      )}
      {adding && <BotDialog onCode={setPairing} onClose={() => setAdding(false)} />}
      {pairing && pairs && (
        <PairingDialog channel={pairs} pairing={pairing} onClose={() => setPairing(undefined)}>
          <PairButton id={pairs.id} label={text.newCode} onCode={setPairing} />
        </PairingDialog>
      )}
    </Card>
  );
}

function PairButton({ id, label, onCode }: { id: string; label: string; onCode: OnCode }) {
  const { mutate, isPending } = useAct(routes.pairChannel, (pairing) => onCode({ id, ...pairing }));
  return (
    <Button small disabled={isPending} onClick={() => mutate({ id })}>
      {label}
    </Button>
  );
}

function BotDialog({ onCode, onClose }: { onCode: OnCode; onClose(): void }) {
  const [text, language] = [usePhoneText(), useLanguage()];
  const [service, setService] = useState<ChatService>(language === 'zh' ? 'feishu' : 'telegram');
  const { setupUrl, steps, secrets } = CHAT_SERVICES[service];
  async function save(values: FormValues): Promise<void> {
    const given = Object.fromEntries(secrets.map(({ name }) => [name, values.text(name)]));
    onCode(await call(routes.addChannel, { service, ...given }));
    onClose();
  }
  return (
    <FormDialog
      title={text.addBot}
      label={text.connect}
      busyLabel={text.connecting}
      save={save}
      onClose={onClose}
    >
      <Segmented<ChatService>
        label={text.service}
        value={service}
        options={CHAT_SERVICE_NAMES.map((value) => ({ value, label: text.services[value] }))}
        onChange={setService}
      />
      <ol className="bot-steps">
        {steps[language].map((step, at) => (
          <li key={step}>
            {step}{' '}
            {at === 0 && (
              <a href={setupUrl} target="_blank" rel="noreferrer">
                {text.open(new URL(setupUrl).host)}
              </a>
            )}
          </li>
        ))}
      </ol>
      {secrets.map(({ name, label, example }) => (
        <Field
          key={`${service} ${name}`}
          name={name}
          type={name === 'appId' ? 'text' : 'password'}
          label={label[language]}
          placeholder={example}
          required
        />
      ))}
      <small>{text.passesThrough(text.services[service])}</small>
    </FormDialog>
  );
}
