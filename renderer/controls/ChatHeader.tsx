import './controls.css';
import { ChevronLeft, PanelRight } from 'lucide-react';
import type { InputOf } from '../../core/api/route.ts';
import { configure } from '../../core/api/sessions.ts';
import type { SessionView } from '../../core/api/views.ts';
import { showList } from '../app/navigation.ts';
import { IconButton } from '../kit/Button.tsx';
import { dotted } from '../kit/format.ts';
import { Switch } from '../kit/inputs.tsx';
import { act } from '../kit/toast.tsx';
import { isDevice } from '../live/api.ts';
import { IntervalChoice, SessionModeChoice } from './choices.tsx';
import { SessionMenu } from './SessionMenu.tsx';
import { useControlsText } from './strings.ts';

interface ChatHeaderProps {
  session: SessionView;
  details: boolean;
  onToggleDetails(): void;
}

export function ChatHeader({ session, details, onToggleDetails }: ChatHeaderProps) {
  const text = useControlsText();
  const { token, title, planLabel, workspace } = session;
  const change = (config: Omit<InputOf<typeof configure>, 'token'>) => act(configure, { token, ...config });
  return (
    <div className="chat-header">
      <IconButton className="narrow-only" icon={ChevronLeft} label={text.back} onClick={showList} />
      <div className="chat-title">
        <h2 className="truncate" title={title}>
          {title}
        </h2>
        <small className="truncate" title={workspace ?? undefined}>
          {dotted(token, planLabel, workspace)}
        </small>
      </div>
      {session.status !== 'ended' && !isDevice && (
        <div className="cluster chat-config">
          <SessionModeChoice session={session} />
          <IntervalChoice
            value={session.timedReplyIntervalMs}
            onChange={(timedReplyIntervalMs) => change({ timedReplyIntervalMs })}
          />
          <Switch
            label={text.autocontinue}
            checked={session.sessionAutoContinue}
            onChange={(sessionAutoContinue) => change({ sessionAutoContinue })}
          />
        </div>
      )}
      {!isDevice && (
        <div className="chat-tools">
          <SessionMenu session={session} />
          <IconButton
            icon={PanelRight}
            label={text.details}
            aria-pressed={details}
            onClick={onToggleDetails}
          />
        </div>
      )}
    </div>
  );
}
