import { createHash } from 'node:crypto';
import { png } from '../support/images.ts';

const PIECES = ['word ', '持久对话', '🙂', '\n', '\n\n', '\r\n', '"\\', '\u2028', '\t'];
const MARKER = '[USER_MESSAGE] id=x\n';

export function digest(...parts) {
  return createHash('sha256').update(parts.join('\0')).digest('hex').slice(0, 16);
}

/** Mostly a line. Some nearly fill a result, and some must go to a file. `bulky` ones fill the journal fast. */
export function makeText(random, label, { bulky = false, markers = true } = {}) {
  const draw = random();
  const bytes =
    bulky || draw < 0.03 ? 20_000 + random.below(9000) : draw < 0.04 ? 31_000 + random.below(200_000) : 80;
  const pieces = markers ? [...PIECES, MARKER] : PIECES;
  const phrase = Array.from({ length: 12 }, () => random.pick(pieces)).join('');
  return `${label} ${phrase.repeat(Math.floor(bytes / Buffer.byteLength(phrase)))} ${label}`;
}

export function makeImages(random) {
  return Array.from({ length: random.chance(0.02) ? 1 + random.below(3) : 0 }, () => ({
    mimeType: 'image/png',
    data: png(1 + random.below(500), 1 + random.below(500)).toString('base64'),
  }));
}
