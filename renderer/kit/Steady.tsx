import './steady.css';
import { type ComponentProps, type MouseEvent, useLayoutEffect, useRef, useState } from 'react';

/** Longer than a double click, and than it takes to notice a change and hold back. */
const STEADY_MS = 500;
const LOOK_EVERY_MS = 100;

const placeOf = (element: HTMLElement | null): string => JSON.stringify(element?.getBoundingClientRect());

/**
 * Takes no click just after it has appeared, moved or been given another `version`, since that click was meant
 * for what was there before. Enter and Space on a button are clicks too, and so should any shortcut be.
 */
export function Steady({ version, className = '', ...rest }: ComponentProps<'div'> & { version?: string }) {
  const element = useRef<HTMLDivElement>(null);
  const last = useRef({ place: '', changedAt: 0 });
  const [isSteady, setSteady] = useState(false);

  const look = (): boolean => {
    // What changed in a hidden tab is new to whoever comes back to it.
    const place = document.hidden ? '' : placeOf(element.current);
    if (!place || place !== last.current.place) last.current = { place, changedAt: performance.now() };
    const steady = performance.now() - last.current.changedAt >= STEADY_MS;
    setSteady(steady);
    return steady;
  };
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new version starts the wait again
  useLayoutEffect(() => {
    last.current.place = '';
    // No event tells that something else has pushed an element along.
    const timer = setInterval(look, LOOK_EVERY_MS);
    return () => clearInterval(timer);
  }, [version]);
  useLayoutEffect(() => void look());

  const guard = (event: MouseEvent): void => {
    if (look()) return;
    event.preventDefault();
    event.stopPropagation();
  };
  return (
    <div
      ref={element}
      className={`steady ${className}`}
      data-steady={isSteady}
      onClickCapture={guard}
      {...rest}
    />
  );
}
