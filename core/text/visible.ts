// Writes characters that act on a screen, or hide on it, as `\u001b`. JSON stays the same JSON.

/** Control characters other than tabs and line ends, and those that reorder the text around them. */
const ACTS = /(?!\r\n)[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;
/** Also all that has no shape, or only looks like a space. */
const HIDES = /[^\P{Cc}\n\t]|(?! )[\p{Z}\p{Cf}\p{Default_Ignorable_Code_Point}\u2800]/gu;

function spelled(character: string): string {
  return character
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('');
}

/** For any text. Emoji and right-to-left scripts keep the joiners and marks that they need. */
export function visibleText(text: string): string {
  return text.replace(ACTS, spelled);
}

/** For a command or a path that the person is to approve, where every character counts. */
export function visibleCommand(command: string): string {
  return command.replace(HIDES, spelled);
}
