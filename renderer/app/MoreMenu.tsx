import { Archive, BrushCleaning, Copy, Keyboard, Plus } from 'lucide-react';
import { useState } from 'react';
import { START_PROMPT } from '../../core/wording/prompts.ts';
import { copyText } from '../kit/Copy.tsx';
import { Dialog } from '../kit/Dialog.tsx';
import { Fact } from '../kit/display.tsx';
import { MOD_KEY } from '../kit/format.ts';
import { Menu, MenuItem, MenuSeparator } from '../kit/Menu.tsx';
import { useLanguage } from '../kit/text.ts';
import { ArchiveDialog, archiveWithUndo } from '../plans/archive.tsx';
import { NewPlanDialog } from '../plans/NewPlanDialog.tsx';
import { useAppText } from './strings.ts';

const DIALOGS = { plan: NewPlanDialog, archive: ArchiveDialog, keys: ShortcutsDialog };

export function MoreMenu() {
  const text = useAppText();
  const language = useLanguage();
  const [open, setOpen] = useState<keyof typeof DIALOGS>();
  const OpenDialog = open && DIALOGS[open];
  return (
    <>
      <Menu label={text.more}>
        <MenuItem icon={Plus} onSelect={() => setOpen('plan')}>
          {text.newPlan}
        </MenuItem>
        <MenuItem icon={Copy} onSelect={() => copyText(START_PROMPT[language], text.startPromptCopied)}>
          {text.copyStartPrompt}
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={BrushCleaning} onSelect={() => archiveWithUndo()}>
          {text.cleanUp}
        </MenuItem>
        <MenuItem icon={Archive} onSelect={() => setOpen('archive')}>
          {text.archived}
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={Keyboard} onSelect={() => setOpen('keys')}>
          {text.shortcuts}
        </MenuItem>
      </Menu>
      {OpenDialog && <OpenDialog onClose={() => setOpen(undefined)} />}
    </>
  );
}

function ShortcutsDialog({ onClose }: { onClose(): void }) {
  const { keys, shortcuts } = useAppText();
  const rows = [
    [keys.search, `${MOD_KEY}K`],
    [keys.next, `${MOD_KEY}J`],
    [keys.move, 'Alt+↑ / Alt+↓'],
    [keys.send, 'Enter'],
    [keys.steer, `${MOD_KEY}Enter`],
    [keys.newLine, 'Shift+Enter'],
    [keys.templates, '/'],
  ] as const;
  return (
    <Dialog title={shortcuts} onClose={onClose}>
      {rows.map(([label, combination]) => (
        <Fact key={label} label={label}>
          {combination}
        </Fact>
      ))}
    </Dialog>
  );
}
