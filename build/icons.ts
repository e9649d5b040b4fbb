// Draws every icon from the tile and the loop of icon.svg.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { initWasm, Resvg } from '@resvg/resvg-wasm';

/** Strokes, since no font is sure to be there. */
const NUMERALS = {
  1: 'M12 11.5 17 8v16',
  2: 'M11 12.5a5 4.5 0 1 1 8.7 3L11 24h10.5',
  3: 'M11.3 10.5a4.7 3.9 0 1 1 4.2 5.2 5.2 4.2 0 1 1-4.7 6',
  4: 'M19 24V8l-9 11.5h12',
  5: 'M20.5 8h-8l-.8 7.5a5.4 4.9 0 1 1-.4 6.3',
  6: 'M17.5 8 11.8 16.3M16 14a5 5 0 1 0 .01 0z',
  7: 'M10.5 8h11L14 24',
  8: 'M16 8a4.3 3.7 0 1 0 .01 0zM16 15.4a5.1 4.3 0 1 0 .01 0z',
  9: 'M14.5 24 20.2 15.7M16 8a5 5 0 1 0 .01 0z',
  many: 'M8.5 24 14.2 15.7M10 8a5 5 0 1 0 .01 0zM20 16h8m-4-4v8',
};

const tile = (fill: string): string => `<use href="#tile" fill="${fill}"/>`;
const stroke = (path: string, colour: string, width = 3): string =>
  `<path d="${path}" fill="none" stroke="${colour}" stroke-width="${width}" stroke-linecap="round" stroke-linejoin="round"/>`;
const scaled = (scale: number, content: string): string =>
  `<g transform="translate(16 16) scale(${scale}) translate(-16 -16)">${content}</g>`;
/** Larger and heavier than in the app icon, to be read at 16 pixels. */
const loop = (colour: string, scale = 1.25): string =>
  scaled(scale, `<use href="#loop" stroke="${colour}" stroke-width="2.3"/>`);
const slash = (colour: string, gap: string): string =>
  stroke('M7 26 25 6', gap, 7) + stroke('M7 26 25 6', colour);

/** White is ink and black is a hole. A template has only black and transparency, and macOS tints it. */
const template = (shape: string): string =>
  `<mask id="ink">${shape}</mask><rect width="32" height="32" mask="url(#ink)"/>`;

const TEMPLATES = {
  idle: template(loop('#fff', 1.5)),
  running: template(tile('#fff') + loop('#000')),
  'needs-you': template(
    `<path d="M7 2h18a7 7 0 0 1 7 7v11a7 7 0 0 1-7 7H14l-7 5v-5a7 7 0 0 1-7-7V9a7 7 0 0 1 7-7z" fill="#fff"/>` +
      stroke('M16 8v7m0 6.5v.01', '#000', 4),
  ),
  broken: template(loop('#fff', 1.5) + slash('#fff', '#000')),
};

/** For Windows and Linux, where the bar may be light or dark and nothing is tinted. */
const COLOURED = {
  idle: tile('#6b7084') + loop('#fff'),
  running: tile('url(#brand)') + loop('#fff'),
  broken: tile('#d3303f') + loop('#fff') + slash('#fff', '#d3303f'),
  ...Object.fromEntries(
    Object.entries(NUMERALS).map(([count, path]) => [
      `count-${count}`,
      tile('#ffb020') + stroke(path, '#2b1a00', 3.4),
    ]),
  ),
};

export async function drawIcons(folder: string, panelFolder: string): Promise<void> {
  await initWasm(readFile(createRequire(import.meta.url).resolve('@resvg/resvg-wasm/index_bg.wasm')));
  await mkdir(folder, { recursive: true });
  const source = await readFile(new URL('icon.svg', import.meta.url), 'utf8');
  const [head, whole = ''] = source.replace('</svg>', '').split('</defs>');
  const draw = (name: string, pixels: number, content: string, into = folder): Promise<void> => {
    const image = new Resvg(`${head}</defs>${content}</svg>`, { fitTo: { mode: 'width', value: pixels } });
    return writeFile(join(into, `${name}.png`), image.render().asPng());
  };

  // macOS expects a margin around the tile: 824 pixels of 1024.
  await draw('mac', 1024, scaled(824 / 1024, whole));
  await draw('window', 256, whole);
  // A phone's home screen cuts the corners by itself.
  for (const pixels of [192, 512])
    await draw(
      `icon-${pixels}`,
      pixels,
      `<rect width="32" height="32" fill="url(#brand)"/>${whole}`,
      panelFolder,
    );
  for (const [name, content] of Object.entries(COLOURED)) await draw(name, 32, content);
  for (const [name, content] of Object.entries(TEMPLATES)) {
    await draw(`${name}Template`, 16, content);
    await draw(`${name}Template@2x`, 32, content);
  }
}
