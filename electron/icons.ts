import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { type NativeImage, nativeImage } from 'electron';
import { distPath } from '../host/program.ts';

/** Electron finds the `@2x` ones by itself, and `mac` is only for the packager. */
const NOT_SHOWN = /@2x|^mac\./;

/** Gives one of the images that build/icons.ts draws. */
export type Icons = (name: string) => NativeImage;

/** Reads them all now: the app may be moved while it runs, and the tray throws on a path that is gone. */
export function loadIcons(): Icons {
  const files = readdirSync(distPath('app-icons')).filter((file) => !NOT_SHOWN.test(file));
  const images = new Map(
    files.map((file) => [basename(file, '.png'), nativeImage.createFromPath(distPath(`app-icons/${file}`))]),
  );
  return (name) => images.get(name) ?? nativeImage.createEmpty();
}
