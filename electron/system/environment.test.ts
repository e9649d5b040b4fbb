import { expect, test, vi } from 'vitest';
import { forgetAppImage } from './environment.ts';

vi.mock('electron', () => ({}));

test("an AppImage's folders leave the search lists, and the person's own stay", () => {
  const APPDIR = '/tmp/.mount_chat';
  const env = {
    APPDIR,
    PATH: `${APPDIR}:${APPDIR}/usr/sbin:${APPDIR}2/bin:/usr/bin`,
    LD_LIBRARY_PATH: `${APPDIR}/usr/lib:/opt/cuda/lib`,
    GSETTINGS_SCHEMA_DIR: `${APPDIR}/usr/share/glib-2.0/schemas`,
  };
  forgetAppImage(env);
  expect(env).toStrictEqual({ APPDIR, PATH: `${APPDIR}2/bin:/usr/bin`, LD_LIBRARY_PATH: '/opt/cuda/lib' });
});
