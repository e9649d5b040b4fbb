import '@xterm/xterm/css/xterm.css';
import { FitAddon } from '@xterm/addon-fit';
import { Terminal } from '@xterm/xterm';
import { toastError } from '../../../renderer/kit/toast.tsx';
import { call, open } from '../../../renderer/live/api.ts';
import { typeInTerminal, watchTerminal } from '../core/api.ts';
import { inOrder } from '../core/keystrokes.ts';
import { ignoreHugeCounts } from '../core/text.ts';

const RETRY_MS = 1000;
const RESIZE_AFTER_MS = 150;
const THEME = {
  background: '#12132a',
  foreground: '#e9eaf8',
  cursor: '#9db6ff',
  selectionBackground: '#3a3e63',
};

/** Shows a terminal in `element`, at its size, and passes keys on. Returns how to stop. */
export function showLive(
  element: HTMLElement,
  name: string,
  onConnected: (connected: boolean) => void,
): () => void {
  const screen = new Terminal({
    fontFamily: getComputedStyle(element).getPropertyValue('--mono'),
    fontSize: 13,
    scrollback: 5000,
    minimumContrastRatio: 4.5,
    theme: THEME,
  });
  ignoreHugeCounts(screen);
  const fit = new FitAddon();
  screen.loadAddon(fit);
  screen.open(element);
  fit.fit();
  screen.onData(inOrder((data) => call(typeInTerminal, { name, data }), toastError));
  screen.attachCustomKeyEventHandler((event) => !isForBrowser(event, screen));

  let watching = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const connectAfter = (delayMs: number): void => {
    clearTimeout(timer);
    timer = setTimeout(connect, delayMs);
  };
  async function connect(): Promise<void> {
    watching.abort();
    watching = new AbortController();
    const { signal } = watching;
    await stream(screen, name, signal, () => onConnected(true)).catch(() => {});
    if (signal.aborted) return;
    onConnected(false);
    connectAfter(RETRY_MS);
  }
  screen.onResize(() => connectAfter(RESIZE_AFTER_MS));
  const observer = new ResizeObserver(() => fit.fit());
  observer.observe(element);
  void connect();

  return () => {
    observer.disconnect();
    clearTimeout(timer);
    watching.abort();
    screen.dispose();
  };
}

async function stream(
  screen: Terminal,
  name: string,
  signal: AbortSignal,
  onOpen: () => void,
): Promise<void> {
  const { body } = await open(watchTerminal, { name, columns: screen.cols, rows: screen.rows }, signal);
  screen.reset();
  onOpen();
  // Reading no faster than it is drawn lets the hub skip ahead in a flood.
  const write = (bytes: Uint8Array): Promise<void> => new Promise((drawn) => screen.write(bytes, drawn));
  await body?.pipeTo(new WritableStream({ write }), { signal });
}

/** Shift+Tab is the keyboard's way out. Where copy and paste use Ctrl, they keep working. */
function isForBrowser({ key, shiftKey, ctrlKey }: KeyboardEvent, screen: Terminal): boolean {
  if (key === 'Tab') return shiftKey;
  if (!ctrlKey || navigator.userAgent.includes('Mac')) return false;
  return key === 'v' || (key === 'c' && screen.hasSelection());
}
