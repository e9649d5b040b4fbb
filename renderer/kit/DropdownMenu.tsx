import { Ellipsis, type LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { Fragment } from 'react';
import { IconButton } from './Button.tsx';

interface MenuItem {
  icon: LucideIcon;
  label: string;
  onSelect(): void;
  danger?: boolean;
  disabled?: boolean;
}

export interface MenuProps {
  label: string;
  /** A line separates them, and a `false` item is left out. */
  groups: (MenuItem | false)[][];
}

export default function Dropdown({ label, groups }: MenuProps) {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <IconButton icon={Ellipsis} label={label} />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu floating" align="end" sideOffset={6} collisionPadding={8}>
          {groups.map((group, place) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: the groups never move
            <Fragment key={place}>
              {place > 0 && <DropdownMenu.Separator className="menu-separator" />}
              {group.map((item) => item && <Item key={item.label} {...item} />)}
            </Fragment>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

function Item({ icon: Icon, label, danger, ...rest }: MenuItem) {
  return (
    <DropdownMenu.Item className={`menu-item ${danger ? 'danger' : ''}`} {...rest}>
      <Icon />
      {label}
    </DropdownMenu.Item>
  );
}
