import { Archive, BrushCleaning, Copy, Keyboard, Plus } from 'lucide-react';
import { useState } from 'react';
import { START_PROMPT } from '../../core/wording/prompts.ts';
import { copyText } from '../kit/Copy.tsx';
import { Dialog } from '../kit/Dialog.tsx';
import { Fact } from '../kit/display.tsx';
import { MOD_KEY } from '../kit/format.ts';
import { Menu } from '../kit/Menu.tsx';
import { useLanguage } from '../kit/text.ts';
import { ArchiveDialog, archiveWithUndo } from '../plans/archive.tsx';
import { NewPlanDialog } from '../plans/NewPlanDialog.tsx';
import { useRequestText } from '../requests/strings.ts';
import { useAppText } from './strings.ts';

const DIALOGS = { plan: NewPlanDialog, archive: ArchiveDialog, keys: ShortcutsDialog };

export function MoreMenu() {
  const text = useAppText();
  const language = useLanguage();
  const [open, setOpen] = useState<keyof typeof DIALOGS>();
  const OpenDialog = open && DIALOGS[open];
  const copyPrompt = (): void => copyText(START_PROMPT[language], text.startPromptCopied);
  const groups = [
    [
      { icon: Plus, label: text.newPlan, onSelect: () => setOpen('plan') },
      { icon: Copy, label: text.copyStartPrompt, onSelect: copyPrompt },
    ],
    [
      { icon: BrushCleaning, label: text.cleanUp, onSelect: () => archiveWithUndo() },
      { icon: Archive, label: text.archived, onSelect: () => setOpen('archive') },
    ],
    [{ icon: Keyboard, label: text.shortcuts, onSelect: () => setOpen('keys') }],
  ];
  return (
    <>
      <Menu label={text.more} groups={groups} />
      {OpenDialog && <OpenDialog onClose={() => setOpen(undefined)} />}
    </>
  );
}

function ShortcutsDialog({ onClose }: { onClose(): void }) {
  const { keys, shortcuts } = useAppText();
  const rows = [
    [keys.search, `${MOD_KEY}K`],
    [keys.next, `${MOD_KEY}J`],
    [useRequestText().requests, `${MOD_KEY}I`],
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
