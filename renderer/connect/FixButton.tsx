import { Wrench } from 'lucide-react';
import { useState } from 'react';
import type { Repair } from '../../core/api/setup.ts';
import { Button } from '../kit/Button.tsx';
import { ChangeDialog } from './ChangeDialog.tsx';
import { useConnectText } from './strings.ts';

/** Mends one thing, after a preview. It is not there for what only the person can mend. */
export function FixButton({ subject, repair }: { subject: string; repair?: Repair }) {
  const { fix } = useConnectText();
  const [isOpen, setOpen] = useState(false);
  // Or the dialog would open by itself at the next fault.
  if (isOpen && !repair) setOpen(false);
  if (!repair) return null;
  return (
    <>
      <Button small icon={Wrench} aria-label={`${fix} ${subject}`} onClick={() => setOpen(true)}>
        {fix}
      </Button>
      {isOpen && (
        <ChangeDialog change={{ ...repair, title: `${fix} · ${subject}` }} onClose={() => setOpen(false)} />
      )}
    </>
  );
}
