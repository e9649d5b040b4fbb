// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes start with one
const COLOUR = /\x1b\[[\d;]{0,30}m/g;

/** A file's lines, whatever ends them, and without the colours of a terminal that they were copied from. */
export function plainLines(file: string): string[] {
  return file
    .replace(COLOUR, '')
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd());
}

/** The fence is longer than any run of backticks inside it. */
export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}
