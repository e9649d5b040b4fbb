import { useMutation } from '@tanstack/react-query';
import { CircleAlert, X } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { create } from 'zustand';
import type { InputOf, OutputOf, Route } from '../../core/api/route.ts';
import { wordError } from '../../core/errors.ts';
import { call, Unreachable } from '../live/api.ts';
import { useHub } from '../live/store.ts';
import { Button, IconButton } from './Button.tsx';
import { useKitText } from './strings.ts';

interface Toast {
  text: string;
  failed?: boolean;
  action?: { label: string; run(): void };
}

const SHOWN_MS = { plain: 4000, long: 12_000 };
const useToast = create<{ shown?: Toast }>(() => ({}));
const dismiss = (): void => useToast.setState({ shown: undefined });

export function toast(text: string, options: Omit<Toast, 'text'> = {}): void {
  useToast.setState({ shown: { text, ...options } });
}

export function describeError(error: unknown): string {
  return error instanceof Unreachable
    ? useKitText.now().unreachable
    : wordError(error, useHub.getState().language, labelOf);
}

/** The boxes that fill a field of another name. */
const BOX_OF = new Map(
  Object.entries({
    command: 'verify',
    min: 'floorMin',
    name: 'floorName',
    pattern: 'floorPattern',
    pr: 'repo',
    prompt: 'task',
    timeoutMs: 'minutes',
  }),
);

/** The label of the box that a field of a request came from, in the open dialog or else on the page. */
function labelOf(field: string): string | undefined {
  const names = [field, field.replace(/Ms$/, ''), BOX_OF.get(field)];
  const form = [...document.querySelectorAll('dialog[open]')].at(-1) ?? document;
  const boxes = [...form.querySelectorAll<HTMLInputElement>('input[name], textarea[name]')];
  const box = boxes.find(({ name }) => names.includes(name));
  return box?.labels?.[0]?.textContent ?? box?.ariaLabel ?? undefined;
}

export function toastError(error: unknown): undefined {
  toast(describeError(error), { failed: true });
}

/** Calls a route on the person's behalf. A failure is shown to them, and gives undefined. */
export function act<R extends Route>(route: R, input: InputOf<R>): Promise<OutputOf<R> | undefined> {
  return call(route, input).catch(toastError);
}

/** As `act`, for a button that is disabled while its call is under way. */
export function useAct<R extends Route>(route: R, onSuccess?: (answer: OutputOf<R>) => void) {
  return useMutation({
    mutationFn: (input: InputOf<R>) => call(route, input),
    onSuccess,
    onError: toastError,
  });
}

export function Toaster() {
  const text = useKitText();
  const { shown } = useToast();
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!shown) return;
    // Showing it afresh puts it above any dialog that has opened since.
    element.current?.hidePopover();
    element.current?.showPopover();
    const timer = setTimeout(dismiss, shown.action || shown.failed ? SHOWN_MS.long : SHOWN_MS.plain);
    return () => clearTimeout(timer);
  }, [shown]);

  return (
    <div role="status">
      {shown && (
        <div ref={element} popover="manual" className="toast floating">
          {shown.failed && <CircleAlert className="tone-text" data-tone="red" />}
          <span>{shown.text}</span>
          {shown.action && (
            <Button
              small
              onClick={() => {
                dismiss();
                shown.action?.run();
              }}
            >
              {shown.action.label}
            </Button>
          )}
          <IconButton small icon={X} label={text.close} onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
