/** For a line that is shown as plain text: drops the marks of bold, code and a heading, but not a glob's stars. */
export function withoutMarks(markdown: string): string {
  return markdown.replace(/^#+ |\*\*([^\s/*].*?)\*\*|`([^`]+)`/gm, '$1$2');
}
