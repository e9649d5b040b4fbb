import { createHash } from 'node:crypto';

/** A short name that is equal for equal content. */
export function digestOf(content: Uint8Array | unknown[]): string {
  const bytes = Array.isArray(content) ? JSON.stringify(content) : content;
  return createHash('sha256').update(bytes).digest('hex').slice(0, 24);
}
