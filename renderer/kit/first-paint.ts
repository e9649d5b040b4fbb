/** A hidden tab paints nothing. */
const LONGEST_MS = 1000;

let painted: Promise<void> | undefined;

/** For a request or an import that the first render starts: its answer would miss that frame, and only delay it. */
export function firstPaint(): Promise<void> {
  painted ??= new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, LONGEST_MS);
  });
  return painted;
}
