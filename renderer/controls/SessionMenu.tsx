import { Archive, Braces, Copy, Download, LogOut, Pause, Pencil, Play, Power, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { type ExportFormat, exportSession } from '../../core/api/panel.ts';
import { pause, releaseWait, rename } from '../../core/api/sessions.ts';
import type { SessionView } from '../../core/api/views.ts';
import { RESUME_PROMPT } from '../../core/wording/prompts.ts';
import { copyText } from '../kit/Copy.tsx';
import { Dialog } from '../kit/Dialog.tsx';
import { download } from '../kit/download.ts';
import { Field } from '../kit/inputs.tsx';
import { Menu } from '../kit/Menu.tsx';
import { useLanguage } from '../kit/text.ts';
import { act } from '../kit/toast.tsx';
import { archiveWithUndo } from '../plans/archive.tsx';
import { DeleteDialog } from '../plans/DeleteDialog.tsx';
import { usePlansText } from '../plans/strings.ts';
import { EndDialog } from './EndDialog.tsx';
import { useControlsText } from './strings.ts';

const DIALOGS = { rename: RenameDialog, end: EndDialog, delete: DeleteDialog };

export function SessionMenu({ session }: { session: SessionView }) {
  const text = useControlsText();
  const plans = usePlansText();
  const language = useLanguage();
  const [open, setOpen] = useState<keyof typeof DIALOGS>();
  const OpenDialog = open && DIALOGS[open];
  const { token, title, paused, cursorOccupied } = session;
  const ended = session.status === 'ended';
  const exportAs = (format: ExportFormat) => download(exportSession, { token, format }, `${title}.${format}`);
  const togglePause = () => act(pause, { token, paused: !paused });
  const release = () => act(releaseWait, { token });
  const whileOpen = [
    { icon: paused ? Play : Pause, label: paused ? text.resume : text.pause, onSelect: togglePause },
    { icon: Copy, label: text.copyResumeLine, onSelect: () => copyText(RESUME_PROMPT[language](token)) },
    { icon: LogOut, label: text.release, disabled: !session.pendingWait, onSelect: release },
  ];
  const groups = [
    [{ icon: Pencil, label: text.rename, onSelect: () => setOpen('rename') }, ...(ended ? [] : whileOpen)],
    [
      { icon: Download, label: text.exportAs('Markdown'), onSelect: () => exportAs('md') },
      { icon: Braces, label: text.exportAs('JSON'), onSelect: () => exportAs('json') },
    ],
    [
      !cursorOccupied && { icon: Archive, label: text.archive, onSelect: () => archiveWithUndo([token]) },
      ended
        ? { icon: Trash2, label: plans.deleteChat, danger: true, onSelect: () => setOpen('delete') }
        : { icon: Power, label: text.end, danger: true, onSelect: () => setOpen('end') },
    ],
  ];
  return (
    <>
      <Menu label={text.actions} groups={groups} />
      {OpenDialog && <OpenDialog session={session} onClose={() => setOpen(undefined)} />}
    </>
  );
}

function RenameDialog({ session: { token, title }, onClose }: { session: SessionView; onClose(): void }) {
  const text = useControlsText();
  const run = async (form: FormData): Promise<void> => {
    if (await act(rename, { token, title: String(form.get('title')) })) onClose();
  };
  return (
    <Dialog title={text.rename} onClose={onClose} submit={{ label: text.rename, run }}>
      <Field
        name="title"
        label={text.title}
        defaultValue={title}
        required
        maxLength={200}
        onFocus={({ target }) => target.select()}
      />
    </Dialog>
  );
}
