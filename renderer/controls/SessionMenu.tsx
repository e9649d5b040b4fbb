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
import { Menu, MenuItem, MenuSeparator } from '../kit/Menu.tsx';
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
  const { token, title, paused } = session;
  const ended = session.status === 'ended';
  const exportAs = (format: ExportFormat) => download(exportSession, { token, format }, `${title}.${format}`);
  return (
    <>
      <Menu label={text.actions}>
        <MenuItem icon={Pencil} onSelect={() => setOpen('rename')}>
          {text.rename}
        </MenuItem>
        {!ended && (
          <>
            <MenuItem icon={paused ? Play : Pause} onSelect={() => act(pause, { token, paused: !paused })}>
              {paused ? text.resume : text.pause}
            </MenuItem>
            <MenuItem icon={Copy} onSelect={() => copyText(RESUME_PROMPT[language](token))}>
              {text.copyResumeLine}
            </MenuItem>
            <MenuItem
              icon={LogOut}
              disabled={!session.pendingWait}
              onSelect={() => act(releaseWait, { token })}
            >
              {text.release}
            </MenuItem>
          </>
        )}
        <MenuSeparator />
        <MenuItem icon={Download} onSelect={() => exportAs('md')}>
          {text.exportAs('Markdown')}
        </MenuItem>
        <MenuItem icon={Braces} onSelect={() => exportAs('json')}>
          {text.exportAs('JSON')}
        </MenuItem>
        <MenuSeparator />
        {!session.cursorOccupied && (
          <MenuItem icon={Archive} onSelect={() => archiveWithUndo([token])}>
            {text.archive}
          </MenuItem>
        )}
        {ended ? (
          <MenuItem icon={Trash2} danger onSelect={() => setOpen('delete')}>
            {plans.deleteChat}
          </MenuItem>
        ) : (
          <MenuItem icon={Power} danger onSelect={() => setOpen('end')}>
            {text.end}
          </MenuItem>
        )}
      </Menu>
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
