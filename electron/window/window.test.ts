import { expect, test, vi } from 'vitest';
import { materialOf, placeWindow } from './frame.ts';
import { externalLink } from './lock-down.ts';

vi.mock('electron', () => ({}));

const laptop = { x: 0, y: 25, width: 1200, height: 775 };
const monitor = { x: 1200, y: 0, width: 2560, height: 1440 };
const onMonitor = { x: 1500, y: 100, width: 2000, height: 700 };

test('the window returns to its display, or is centred and made to fit when that has gone', () => {
  expect(placeWindow(onMonitor, [laptop, monitor], laptop)).toEqual(onMonitor);
  expect(placeWindow(onMonitor, [laptop], laptop)).toEqual({ width: 1200, height: 700 });
  expect(placeWindow({ ...onMonitor, x: 0, y: -300 }, [laptop], laptop).y).toBeUndefined();
});

test('Mica needs Windows 11 22H2', () => {
  expect(materialOf('win32', '10.0.22621').backgroundMaterial).toBe('mica');
  expect(materialOf('win32', '10.0.22000')).toBeUndefined();
});

test.each([
  ['HTTPS://Example.com/a b', 'https://example.com/a%20b'],
  ['mailto:a@example.com', 'mailto:a@example.com'],
  ['cursor://anysphere.cursor-deeplink/prompt?text=hi', 'cursor://anysphere.cursor-deeplink/prompt?text=hi'],
  ['cursor://file/tmp/notes', undefined],
  ['vscode://file/code/shop/', 'vscode://file/code/shop/'],
  ['vscode://file//server/share/', undefined],
  ['vscode://some.extension/run/', undefined],
  ['file:///Applications/Calculator.app', undefined],
  ['smb://server/share', undefined],
  ['not a link', undefined],
])('%s opens outside as %s', (link, opened) => {
  expect(externalLink(link)).toBe(opened);
});
