/** Each line of a Markdown text, and whether it belongs to a code fence. */
export function markdownLines(markdown: string): { text: string; fenced: boolean }[] {
  let fence: string | undefined;
  return markdown.split(/\r\n?|\n/).map((text) => {
    const [, marks, info] = /^[\s>]*(?:[-*+] +|\d+\. +)?(`{3,}(?!`)(?=[^`]*$)|~{3,})(.*)$/s.exec(text) ?? [];
    const fenced = fence !== undefined || marks !== undefined;
    if (fence === undefined) fence = marks;
    else if (marks?.startsWith(fence) && !info?.trim()) fence = undefined;
    return { text, fenced };
  });
}

/** The lines that a reader sees as text: no code fences, and no comments. */
export function proseLines(markdown: string): string[] {
  let inComment = false;
  return markdownLines(markdown).flatMap(({ text, fenced }) => {
    if (fenced) return [];
    inComment ||= text.trimStart().startsWith('<!--');
    if (!inComment) return [text.replace(/<!--.{0,500}?-->/g, '')];
    inComment = !text.includes('-->');
    return [];
  });
}

/** The fence is longer than any run of backticks inside it. */
export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}
