import { useQuery } from '@tanstack/react-query';
import { GitCommitHorizontal } from 'lucide-react';
import { type PointView, restorePoint, type Undone } from '../../core/api/changes.ts';
import { visibleText } from '../../core/text/visible.ts';
import { LEFT_OUT, UNDO_ACTIONS, UNDO_NOTES } from '../../core/wording/changes.ts';
import { FormDialog } from '../kit/Dialog.tsx';
import { Callout, Pill } from '../kit/display.tsx';
import { dotted, formatTime } from '../kit/format.ts';
import { QueryView } from '../kit/loading.tsx';
import { useLanguage } from '../kit/text.ts';
import { act, toast } from '../kit/toast.tsx';
import { call } from '../live/api.ts';
import { STATUS_TONES } from './FileView.tsx';
import { useChangesText } from './strings.ts';

export interface UndoRequest {
  point: PointView;
  paths?: string[];
}

const FILES_LISTED = 200;

export function UndoDialog({
  token,
  point,
  paths,
  onClose,
}: UndoRequest & { token: string; onClose(): void }) {
  const text = useChangesText();
  const input = { token, point: point.id, paths };
  const preview = useQuery({
    queryKey: [restorePoint.path, input],
    queryFn: () => call(restorePoint, { ...input, dryRun: true }),
  });
  const previewed = preview.data?.files.map(({ path }) => path) ?? [];
  const save = async (): Promise<void> => {
    // Only the files that the person was shown, whatever else has changed since.
    const chosen = { token, paths: previewed.length > FILES_LISTED ? paths : previewed };
    const { files, undo } = await call(restorePoint, { ...chosen, point: point.id });
    const takeBack = (id: string) => act(restorePoint, { ...chosen, point: id });
    toast(
      text.undone(files.length),
      undo ? { action: { label: text.takeBack, run: () => takeBack(undo) } } : {},
    );
    onClose();
  };
  return (
    <FormDialog
      title={text.undoTitle(formatTime(point.at))}
      label={text.undo(previewed.length)}
      disabled={previewed.length === 0}
      {...{ save, onClose }}
    >
      <QueryView from={preview}>{(undone) => <Preview {...undone} />}</QueryView>
    </FormDialog>
  );
}

function Preview({ files, leftAlone, commits }: Undone) {
  const text = useChangesText();
  const language = useLanguage();
  return (
    <>
      <p className="muted">{files.length > 0 ? text.undoLead : text.nothingToUndo}</p>
      {commits > 0 && (
        <Callout tone="amber" icon={GitCommitHorizontal} title={UNDO_NOTES[language].commits(commits)} />
      )}
      <ul className="undo-files">
        {leftAlone.slice(0, FILES_LISTED).map(({ path, why }) => (
          <li key={path}>
            <code>{visibleText(path)}</code>
            <Pill tone="grey">{dotted(text.leftAlone, LEFT_OUT[why][language])}</Pill>
          </li>
        ))}
        {files.slice(0, FILES_LISTED).map(({ path, status }) => (
          <li key={path}>
            <code>{visibleText(path)}</code>
            <Pill tone={STATUS_TONES[status]}>{UNDO_ACTIONS[status][language]}</Pill>
          </li>
        ))}
        {files.length > FILES_LISTED && (
          <li className="muted">{text.andMore(files.length - FILES_LISTED)}</li>
        )}
      </ul>
    </>
  );
}
