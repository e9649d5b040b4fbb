// Whether a test file has only gained tests.

const STARTS_TEST =
  /^(?:(?:test|it|describe)(?:\.each)?\(|(?:async )?def (test\w*)\(|class (Test\w*)|func (Test(?!Main)\w*)\(|@pytest\.mark\.(?:parametrize|asyncio)\b)/;
const HOLDS_TESTS = /^\s*(describe\(|class )/;
const COMMENT = /^\s*(\/\/|#)/;
const CLOSES = /^\s*[})\]]/;
/** Its group has the names that it binds. */
const IMPORT =
  /^(?:(?:from [\w.]+ )?import|const(?=.* = require\())([\w\s,{}]+?)(?: from ["'][^"']+["']| = require\(["'][^"']+["']\))?;?$/;

const linesOf = (text: string): string[] => text.split(/\r?\n/).filter((line) => line.trim());
const indentOf = (line: string): number => line.search(/\S/);
const namesIn = (line: string): string[] => IMPORT.exec(line)?.[1]?.match(/\w+/g) ?? [];

/** Every line is still there. Between them are whole new tests and their imports, which take no earlier name. */
export function onlyAddsTests(before: string, after: string): boolean {
  const [old, now, words] = [linesOf(before), linesOf(after), new Set(before.match(/\w+/g))];
  const withoutNewNames = (line: string): string =>
    namesIn(line)
      .filter((name) => !words.has(name))
      .reduce((rest, name) => rest.replace(new RegExp(`, ${name}\\b|\\b${name}, `), ''), line);
  let kept = 0;
  let hasAdded = false;
  /** The indent of the new test that a line may belong to. */
  let open: number | undefined;
  for (const [at, line] of now.entries()) {
    const indent = indentOf(line);
    if (open !== undefined && (indent > open || (indent === open && CLOSES.test(line)))) continue;
    open = undefined;
    if (withoutNewNames(line) === old[kept]) kept++;
    else if (!COMMENT.test(line)) {
      const [start, ...testNames] = STARTS_TEST.exec(line.trim()) ?? [];
      const names = start ? testNames : namesIn(line);
      if (names.length === 0 || names.some((name) => words.has(name))) return false;
      if (!start) continue;
      const parent = now.slice(0, at).findLast((each) => indentOf(each) < indent);
      if (indent > 0 && !HOLDS_TESTS.test(parent ?? '')) return false;
      [open, hasAdded] = [indent, true];
    }
  }
  return hasAdded && kept === old.length;
}
