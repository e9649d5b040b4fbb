import { Ellipsis } from 'lucide-react';
import { lazy } from 'react';
import { IconButton } from './Button.tsx';
import type { MenuProps } from './DropdownMenu.tsx';
import { firstPaint } from './first-paint.ts';
import { Boundary } from './loading.tsx';

const DropdownMenu = lazy(() => firstPaint().then(() => import('./DropdownMenu.tsx')));

/** The ⋯ button and what it opens, whose library is too large for the first screen to wait for. */
export function Menu(props: MenuProps) {
  return (
    <Boundary fallback={<IconButton icon={Ellipsis} label={props.label} disabled />}>
      <DropdownMenu {...props} />
    </Boundary>
  );
}
