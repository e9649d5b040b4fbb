import { ClipboardList, ExternalLink, MessageCircleQuestion, ShieldQuestion } from 'lucide-react';
import { useId, useState } from 'react';
import { type Answer, answerRequest } from '../../core/api/requests.ts';
import type { RequestView } from '../../core/requests/request.ts';
import { projectLink } from '../../core/session/controls.ts';
import { openSession } from '../app/navigation.ts';
import { Button } from '../kit/Button.tsx';
import { dotted, folderName, formatAgo, useNow } from '../kit/format.ts';
import { Steady } from '../kit/Steady.tsx';
import { toast, useAct } from '../kit/toast.tsx';
import { useSession } from '../live/store.ts';
import { Markdown } from '../markdown/Markdown.tsx';
import { Diff } from './Diff.tsx';
import { answerOf, type Draft, Questions } from './Questions.tsx';
import { useRequestText } from './strings.ts';

const ICONS = { permission: ShieldQuestion, question: MessageCircleQuestion, plan: ClipboardList };

type Props = { request: RequestView };

export function RequestCard({ request, namesChat }: Props & { namesChat: boolean }) {
  const text = useRequestText();
  const now = useNow();
  const { kind, tool, clientLabel, workspace, subagent, createdAt } = request;
  const Icon = ICONS[kind];
  const title = text.kinds[kind](tool);
  const about = [clientLabel, workspace && folderName(workspace), subagent && text.subagent];
  return (
    <Steady version={JSON.stringify(request)}>
      <article className="request" data-tone="amber" aria-label={title} tabIndex={-1}>
        <header>
          <Icon className="tone-text" />
          <strong className="tone-text">{title}</strong>
          {namesChat && <ChatName request={request} />}
          <small title={workspace}>{dotted(...about, formatAgo(now - createdAt))}</small>
        </header>
        {!request.questions?.length && <Detail request={request} />}
        <Reply request={request} />
      </article>
    </Steady>
  );
}

function ChatName({ request }: Props) {
  const text = useRequestText();
  const session = useSession(request.token);
  if (!session) return <span className="muted">{text.noSession}</span>;
  return (
    <button type="button" className="request-chat truncate" onClick={() => openSession(session.token)}>
      {session.title}
    </button>
  );
}

/** Whole and wrapped, with no scrollbar of its own, so that the buttons come after all that they approve. */
function Detail({ request: { format, detail, summary } }: Props) {
  const isNews = !detail.trim().startsWith(summary.replace(/…$/, ''));
  return (
    <>
      {isNews && <p>{summary}</p>}
      {detail && (
        <div className="request-detail">
          {format === 'markdown' && <Markdown text={detail} />}
          {format === 'diff' && <Diff patch={detail} />}
          {(format === 'command' || format === 'json') && <pre>{detail}</pre>}
        </div>
      )}
    </>
  );
}

function Reply({ request }: Props) {
  const text = useRequestText();
  const { id, kind, questions = [], always, canAnswer, cut, clientLabel } = request;
  const [drafts, setDrafts] = useState<Draft[]>([]);
  // Enter in an answer sends the answers, and Enter in the reason denies.
  const formId = useId();
  const [reason, setReason] = useState('');
  const { mutateAsync, isPending, isSuccess } = useAct(answerRequest);
  const isSent = isPending || isSuccess;
  const mayAllow = canAnswer && !cut;
  const send = (answer: Omit<Answer, 'id'>) => mutateAsync({ id, ...answer }).catch(() => undefined);
  const deny = async (): Promise<void> => {
    if (await send({ decision: 'deny', text: reason.trim() || undefined })) toast(text.denySent(clientLabel));
  };
  const answers = questions.map(({ question }, at) => [question, answerOf(drafts[at])] as const);
  const isComplete = answers.every(([, answer]) => answer.length > 0);
  const allow = () =>
    send({ decision: 'allow', answers: answers.length ? Object.fromEntries(answers) : undefined });

  return (
    <>
      <form id={formId} onSubmit={(event) => event.preventDefault()}>
        <Questions
          questions={questions}
          drafts={drafts}
          disabled={!mayAllow || isSent}
          onChange={setDrafts}
        />
      </form>
      {always && (
        <small>
          {text.alwaysAdds} <code>{always}</code>
        </small>
      )}
      {!mayAllow && <WhereToGo request={request} />}
      {canAnswer && (
        <form className="cluster" onSubmit={(event) => event.preventDefault()}>
          {mayAllow && (
            <Button
              type="submit"
              form={formId}
              variant="primary"
              aria-keyshortcuts="A"
              disabled={isSent || !isComplete}
              onClick={allow}
            >
              {{ permission: text.allow, question: text.answer, plan: text.approve }[kind]}
            </Button>
          )}
          {always && (
            <Button
              aria-keyshortcuts="Shift+A"
              disabled={isSent}
              onClick={() => send({ decision: 'always' })}
            >
              {text.always}
            </Button>
          )}
          <div className="request-deny">
            <input
              className="input"
              aria-label={text.reason}
              aria-keyshortcuts="R"
              placeholder={text.reason}
              value={reason}
              onChange={({ target }) => setReason(target.value)}
            />
            <Button type="submit" aria-keyshortcuts="D" disabled={isSent} onClick={deny}>
              {text.deny}
            </Button>
          </div>
        </form>
      )}
    </>
  );
}

function WhereToGo({ request: { canAnswer, client, clientLabel, workspace } }: Props) {
  const text = useRequestText();
  const window = text.window(clientLabel, workspace && folderName(workspace));
  const link = projectLink({ client, workspace: workspace ?? null });
  return (
    <div className="spread">
      <p>{canAnswer ? text.cut(window) : text.goTo(window)}</p>
      {link && (
        <a className="button small" href={link}>
          <ExternalLink />
          {text.openWindow}
        </a>
      )}
    </div>
  );
}
