/** Collects an option that may be given more than once. Its `--no-` form, if any, starts the list afresh. */
export function repeatable(value: string, earlier: string[] | false = []): string[] {
  return [...(earlier || []), value];
}
