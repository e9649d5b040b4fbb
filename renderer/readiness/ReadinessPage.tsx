import { CircleCheck, Moon } from 'lucide-react';
import { useState } from 'react';
import { changeSettings } from '../../core/api/hub.ts';
import { type Risk, type RiskAction, readiness } from '../../core/api/readiness.ts';
import { configure, pause, setBudget } from '../../core/api/sessions.ts';
import { RESUME_ALL } from '../../core/session/controls.ts';
import { READINESS } from '../../core/wording/readiness.ts';
import { openPage, openSession } from '../app/navigation.ts';
import { type Change, ChangeDialog } from '../connect/ChangeDialog.tsx';
import { Button } from '../kit/Button.tsx';
import { Card, Empty, Page, Pill, Row } from '../kit/display.tsx';
import { dotted, folderName, useNow } from '../kit/format.ts';
import { QueryView } from '../kit/loading.tsx';
import { Steady } from '../kit/Steady.tsx';
import { useLanguage } from '../kit/text.ts';
import { act } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';
import { useSession } from '../live/store.ts';

/** Risks follow from sessions, settings, channels and the clients' own files, and no event tells of the last. */
const REFRESH_MS = 5000;

type Fix = (action: RiskAction, token?: string) => void;

export default function ReadinessPage() {
  const text = READINESS[useLanguage()];
  // The time itself is new at every render, and each answer would ask for the next.
  const version = Math.floor(useNow(REFRESH_MS) / REFRESH_MS);
  const query = useRoute(readiness, {}, { topic: 'setup', version });
  const [change, setChange] = useState<Change>();

  const run = (action: RiskAction, token: string): unknown => {
    switch (action.kind) {
      case 'install':
        return setChange({
          action: 'install',
          title: text.actions.install,
          clients: [action.client],
          projects: [],
        });
      case 'budget':
        return act(setBudget, { token, ...action.budget });
      case 'dailyRounds':
        return act(changeSettings, { maxDailyRounds: action.maxDailyRounds });
      case 'open':
        return openSession(token);
      case 'resume':
        return act(pause, { token, paused: false });
      case 'resumeAll':
        return act(pause, RESUME_ALL);
      case 'autocontinue':
        return act(configure, { token, sessionAutoContinue: true, timedReplyIntervalMs: 0 });
      case 'keepAwake':
        return act(changeSettings, { keepAwake: true });
      case 'gate':
        return openPage('connect');
      case 'channels':
        return openPage('phone');
    }
  };
  const fix: Fix = async (action, token = '') => {
    await run(action, token);
    await query.refetch();
  };

  return (
    <Page title={text.title} lead={text.lead}>
      <QueryView from={query}>
        {({ general, chats }) => (
          <>
            {general.length > 0 && (
              <Card title={text.everyChat}>
                <Risks risks={general} onFix={fix} />
              </Card>
            )}
            {chats.map((chat) => (
              <Chat key={chat.token} {...chat} onFix={fix} />
            ))}
            {chats.length === 0 && <Empty icon={Moon} title={text.noChats} />}
          </>
        )}
      </QueryView>
      {change && <ChangeDialog change={change} onClose={() => setChange(undefined)} />}
    </Page>
  );
}

function Chat({ token, risks, onFix }: { token: string; risks: Risk[]; onFix: Fix }) {
  const text = READINESS[useLanguage()];
  const session = useSession(token);
  if (!session) return null;
  const { title, clientLabel, workspace } = session;
  const ready = (
    <Pill tone="green">
      <CircleCheck />
      {text.ready}
    </Pill>
  );
  return (
    <Card
      title={title}
      lead={dotted(clientLabel, workspace && folderName(workspace))}
      action={risks.length === 0 ? ready : <Pill tone="amber">{text.count(risks.length)}</Pill>}
    >
      <Risks risks={risks} onFix={(action) => onFix(action, token)} />
    </Card>
  );
}

/** A fix takes its row away, and the next one moves under the pointer. */
function Risks({ risks, onFix }: { risks: Risk[]; onFix: Fix }) {
  const { actions } = READINESS[useLanguage()];
  return risks.map(({ id, text, fix, action }) => (
    <Steady key={id}>
      <Row label={text} hint={fix}>
        {action && (
          <Button small onClick={() => onFix(action)}>
            {actions[action.kind]}
          </Button>
        )}
      </Row>
    </Steady>
  ));
}
