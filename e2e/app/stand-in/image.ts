import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { requireFile } from './record.ts';

const imageNamed = (name: string) => ({ name }) as unknown as Electron.NativeImage;

export const nativeImage = {
  createEmpty: () => imageNamed(''),
  createFromPath: (path) => imageNamed(existsSync(path) ? basename(path, '.png') : ''),
} satisfies Partial<typeof Electron.nativeImage>;

/** A path is read at each use, as Electron does. An empty image would be an icon that nobody can see. */
export function nameOfImage(image: Electron.NativeImage | string | undefined): string {
  const name = typeof image === 'object' ? Reflect.get(image, 'name') : basename(requireFile(image), '.png');
  if (!name) throw new Error('The image is empty');
  return name;
}
