const CONTROLS = 'button, a[href], summary, label, [type=checkbox], [role=menuitem]';

/**
 * Makes a double click, or a held Enter, one press. By its second half the first has acted, and the pointer may be
 * over the next row, or the button that undoes it. The system counts the clicks, so no single one is ever held up.
 */
export function ignoreRepeatedPresses(): void {
  const ignore = (event: Event): void => {
    if (!(event.target instanceof Element && event.target.closest(CONTROLS))) return;
    event.preventDefault();
    event.stopPropagation();
  };
  // Two taps on Send with a message typed in between are two presses, however quick.
  let hasTyped = false;
  addEventListener('input', ({ target }) => {
    hasTyped = target instanceof HTMLTextAreaElement;
  });
  // Tabs act as the button goes down.
  for (const name of ['mousedown', 'click'] as const)
    addEventListener(name, (event) => event.detail > 1 && !hasTyped && ignore(event), true);
  addEventListener(
    'click',
    () => {
      hasTyped = false;
    },
    true,
  );
  addEventListener('keydown', (event) => event.repeat && event.key === 'Enter' && ignore(event), true);
}
