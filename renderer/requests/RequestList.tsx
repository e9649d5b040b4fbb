import './requests.css';
import { type KeyboardEvent, useEffect, useRef } from 'react';
import type { RequestView } from '../../core/requests/request.ts';
import { RequestCard } from './RequestCard.tsx';

const STEPS: Record<string, number> = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

interface RequestListProps {
  requests: RequestView[];
  namesChat: boolean;
  /** Only where the list is all there is: elsewhere the person may be typing a reply. */
  takesFocus?: boolean;
}

export default function RequestList({ requests, namesChat, takesFocus }: RequestListProps) {
  const list = useRef<HTMLUListElement>(null);
  const place = useRef(-1);
  const cards = (): HTMLElement[] => [...(list.current?.querySelectorAll<HTMLElement>('.request') ?? [])];

  const placeOfFocus = (): number => cards().findIndex((card) => card.contains(document.activeElement));
  const remember = (): void => {
    place.current = placeOfFocus();
  };

  // The focus goes to the first card, and to the next when its card has gone.
  useEffect(() => {
    if (!takesFocus || (place.current >= 0 && document.activeElement !== document.body)) return;
    (cards()[Math.max(place.current, 0)] ?? cards().at(-1))?.focus();
  });

  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const at = placeOfFocus();
    const card = cards()[at];
    if (event.altKey || event.ctrlKey || event.metaKey || event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') card?.focus();
    if (event.target instanceof HTMLInputElement || !card) return;
    const step = STEPS[event.key];
    if (step) cards()[at + step]?.focus();
    if (step || (!event.repeat && pressShortcut(card, event))) event.preventDefault();
  };

  return (
    <ul ref={list} className="requests" onKeyDown={onKeyDown} onFocus={remember}>
      {requests.map((request) => (
        <li key={request.id}>
          <RequestCard request={request} namesChat={namesChat} />
        </li>
      ))}
    </ul>
  );
}

/** As a click, so that the card's guard holds. A button that is out of sight is only scrolled to. */
function pressShortcut(card: HTMLElement, { key, shiftKey }: KeyboardEvent<HTMLElement>): boolean {
  // Not by the letter's case, or Caps Lock would turn Allow into Always.
  const name = `${shiftKey && !/\d/.test(key) ? 'Shift+' : ''}${key.toUpperCase()}`;
  const control = card.querySelector<HTMLElement>(`[aria-keyshortcuts="${CSS.escape(name)}"]`);
  control?.scrollIntoView({ block: 'nearest' });
  if (control instanceof HTMLInputElement) control.focus();
  else control?.click();
  return !!control;
}
