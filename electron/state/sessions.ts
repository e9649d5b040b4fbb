/** An agent's text as one line of at most `length` characters. */
export function clip(text: string, length: number): string {
  const line = text.slice(0, length * 20).replace(/[\s\p{Cc}]+/gu, ' ');
  const characters = [...line.trim()];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : characters.join('');
}
