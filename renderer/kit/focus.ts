const CONTROLS = 'button, a, input, select, textarea, summary, [role^=menuitem]';

/** Keeps the keyboard's place when the focused control goes or is disabled, which drops the focus to the body. */
export function keepFocus(): void {
  let last: { element: HTMLElement; refocus(): void } | undefined;
  addEventListener('focusin', ({ target }) => {
    last = target instanceof HTMLElement ? { element: target, refocus: rememberPlace(target) } : undefined;
  });
  new MutationObserver(() => {
    if (last && !isUsable(last.element)) last.refocus();
    // With its control still there, it was the person who left it.
    if (document.activeElement === document.body) last = undefined;
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ['disabled'] });
}

/** Gives a way to put a dropped focus back on `element` or, if that has gone, on the nearest thing that has not. */
export function rememberPlace(element: HTMLElement | null): () => void {
  // A dialog or a menu that closes gives the focus back itself.
  const edge = element?.closest('dialog, [role=menu], body');
  const nearby: (Element | null)[] = [];
  for (let each = element; each && each !== edge; each = each.parentElement)
    nearby.push(each.previousElementSibling, each.parentElement);

  const isDropped = (): boolean => document.activeElement?.matches('body, :disabled') ?? true;
  return () => {
    if (isDropped()) element?.focus();
    // Never another control, which the next Enter would press.
    for (const each of nearby)
      if (isDropped() && each instanceof HTMLElement && !each.matches(CONTROLS) && each.isConnected)
        standIn(each);
  };
}

function isUsable(element: HTMLElement): boolean {
  return element.isConnected && !element.matches(':disabled');
}

function standIn(element: HTMLElement): void {
  if (!element.hasAttribute('tabindex')) {
    element.tabIndex = -1;
    element.style.outline = 'none';
  }
  element.focus({ preventScroll: true });
}
