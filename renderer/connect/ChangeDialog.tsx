import { type FileChange, install, type Repair, uninstall } from '../../core/api/setup.ts';
import { Dialog } from '../kit/Dialog.tsx';
import { Pill, type Tone } from '../kit/display.tsx';
import { QueryView } from '../kit/loading.tsx';
import { toast, useAct } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';
import { CodeBlock } from '../markdown/CodeBlock.tsx';
import { useConnectText } from './strings.ts';

export type Change = Repair & { title: string };

const TONES: Record<FileChange['action'], Tone> = {
  create: 'green',
  update: 'blue',
  delete: 'red',
  unchanged: 'grey',
  skipped: 'amber',
};

interface ChangeDialogProps {
  change: Change;
  onClose(): void;
}

/** Shows each file as it would change, and changes none until the person agrees. */
export function ChangeDialog({ change, onClose }: ChangeDialogProps) {
  const { action, title, ...selection } = change;
  const text = useConnectText();
  const route = { install, uninstall }[action];
  const preview = useRoute(route, { ...selection, dryRun: true });
  const apply = useAct(route, (result) => {
    const skipped = result.changes.find((file) => file.action === 'skipped');
    const why = skipped && `${text.actions.skipped}: ${skipped.path} · ${skipped.details.join(' ')}`;
    toast(why ?? (result.changes.length > 0 ? text.applied : text.noChanges), { failed: !!skipped });
  });
  const run = (): void => apply.mutate(selection, { onSettled: onClose });
  return (
    <Dialog
      wide
      title={title}
      onClose={onClose}
      submit={{ label: text.apply, run, disabled: apply.isPending || !preview.data }}
    >
      <QueryView from={preview}>
        {({ changes }) => (
          <>
            <p className="muted">{changes.length ? text.previewLead : text.noChanges}</p>
            {changes.map((file) => (
              <div key={`${file.client} ${file.path}`} className="file-change">
                <div className="cluster">
                  <Pill tone={TONES[file.action]}>{text.actions[file.action]}</Pill>
                  <code>{file.path}</code>
                </div>
                {file.details.map((detail) => (
                  <small key={detail}>{detail}</small>
                ))}
                {file.diff && <CodeBlock code={withoutFileNames(file.diff)} language="diff" />}
              </div>
            ))}
          </>
        )}
      </QueryView>
    </Dialog>
  );
}

/** The path is already in the heading above. */
function withoutFileNames(diff: string): string {
  return diff.replace(/^--- .*\n\+\+\+ .*\n/, '').trimEnd();
}
