import '../kit/display.css';
import { GitPullRequest } from 'lucide-react';
import { lazy, useState } from 'react';
import { Button } from '../kit/Button.tsx';
import { Boundary } from '../kit/loading.tsx';
import { defineText } from '../kit/text.ts';
import { useHub } from '../live/store.ts';

const TriggerDialog = lazy(() => import('./TriggerDialog.tsx'));
const useText = defineText({ en: { offer: 'Shepherd' }, zh: { offer: '看护' } });

const PULL_REQUEST = /https:\/\/github\.com\/([\w.-]+\/[\w.-]+)\/pull\/(\d+)/;

/** Offers a shepherd for the first pull request that a report links to. */
export function ShepherdOffer({ token, report }: { token: string; report: string }) {
  const { offer } = useText();
  const [open, setOpen] = useState(false);
  const [, repo, number] = PULL_REQUEST.exec(report) ?? [];
  if (!repo) return null;
  const pr = `${repo}#${number}`;
  const { workspace, client } = useHub.getState().sessions.get(token) ?? {};
  const agent = client === 'codex' ? 'codex' : client?.startsWith('cursor') ? 'cursor-agent' : 'claude';
  return (
    <div className="shepherd-offer">
      <Button small icon={GitPullRequest} onClick={() => setOpen(true)}>{`${offer} ${pr}`}</Button>
      {open && (
        <Boundary fallback={null}>
          <TriggerDialog
            shepherd={{ pr, spec: { agent, folder: workspace ?? undefined } }}
            onClose={() => setOpen(false)}
          />
        </Boundary>
      )}
    </div>
  );
}
