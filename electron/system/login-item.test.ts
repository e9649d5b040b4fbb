import { expect, test, vi } from 'vitest';
import { desktopEntry } from './login-item.ts';

vi.mock('electron', () => ({}));

test('a path stays one literal argument of the autostart entry', () => {
  expect(desktopEntry(['/我的 apps/100% "$x".AppImage', '--hidden'])).toContain(
    String.raw`Exec="/我的 apps/100%% \\"\\$x\\".AppImage" "--hidden"`,
  );
});
