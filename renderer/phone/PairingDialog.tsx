import { CircleCheck, TimerOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChannelView, Pairing } from '../../core/api/channels.ts';
import { CHAT_SERVICES, type ChatService } from '../../core/channels/services.ts';
import { CopyButton } from '../kit/Copy.tsx';
import { Dialog } from '../kit/Dialog.tsx';
import { Empty, Problem } from '../kit/display.tsx';
import { formatTime, useNow } from '../kit/format.ts';
import { useLanguage } from '../kit/text.ts';
import { QrCode } from './QrCode.tsx';
import { usePhoneText } from './strings.ts';

interface PairingProps {
  channel: ChannelView;
  pairing: Pairing;
  onClose(): void;
  /** The button that gives a new code. */
  children: ReactNode;
}

export function PairingDialog({ channel, pairing, onClose, children }: PairingProps) {
  const text = usePhoneText();
  const hasExpired = useNow(1000) > pairing.expiresAt;
  return (
    <Dialog title={text.pairWith(channel.name ?? text.services[channel.service])} onClose={onClose}>
      <div className="stack" aria-live="polite">
        {channel.paired && (
          <Empty icon={CircleCheck} title={text.paired}>
            <p>{text.pairedBody}</p>
          </Empty>
        )}
        {!channel.paired && hasExpired && (
          <Empty icon={TimerOff} title={text.expired}>
            {children}
          </Empty>
        )}
        {!channel.paired && !hasExpired && <Code channel={channel} pairing={pairing} />}
      </div>
    </Dialog>
  );
}

function Code({ channel, pairing }: Pick<PairingProps, 'channel' | 'pairing'>) {
  const [text, language] = [usePhoneText(), useLanguage()];
  const { pairingCode: code, pairingLink: link, expiresAt } = pairing;
  const { lastStep } = CHAT_SERVICES[channel.service as ChatService];
  const withLink = link?.includes(code) ? text.scanOrSend : text.scanAndSend;
  return (
    <>
      {lastStep && <p>{lastStep[language]}</p>}
      <p>{link ? withLink : text.sendCode}</p>
      <div className="pairing">
        {link && (
          <a href={link} target="_blank" rel="noreferrer">
            <QrCode text={link} label={text.qrCode} />
          </a>
        )}
        <div className="cluster">
          <code>{code}</code>
          <CopyButton value={code} />
        </div>
        <small>{text.worksUntil(formatTime(expiresAt))}</small>
        <Problem text={channel.problem ?? undefined} />
      </div>
    </>
  );
}
