// Enough of the shell to tell which programs a script starts. Nothing is run.
import { type ParseEntry, parse } from 'shell-quote';

export type Step = { words: string[]; isCompared: boolean } | 'open' | 'close';

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const KEYWORDS = /^(if|then|elif|else|while|until|do|export|local|readonly|[!{])$/;
const SCRIPT_FOLDER = /\$\(dirname (-- )?"?\$\{?(0|BASH_SOURCE(\[0\])?)\}?"?\)|\$\{0%\/\*\}/g;
const COMPARES = /^(e?grep|diff|cmp)$/;

/**
 * The simple commands of a script, with `open` and `close` around a subshell. A variable that the script does
 * not set becomes `*`, and so does the folder of the script itself.
 */
export function stepsOf(script: string): Step[] {
  const variables = new Map<string, string>();
  const steps: Step[] = [];
  const add = (given: string[], isCompared: boolean): void => {
    const words = given.map((word) => word.replace(/\0(\w*)\0/g, (_, name) => variables.get(name) ?? '*'));
    if (words[0] === 'for' && words[1]) {
      const values = words.slice(3);
      variables.set(words[1], values.length > 1 ? `{${values}}` : (values[0] ?? '*'));
      return;
    }
    const start = words.findIndex((word) => !KEYWORDS.test(word) && !ASSIGNMENT.test(word));
    for (const word of start < 0 ? words : words.slice(0, start)) {
      const [, name, value = ''] = ASSIGNMENT.exec(word) ?? [];
      if (name) variables.set(name, value);
    }
    if (start >= 0) steps.push({ words: words.slice(start), isCompared });
  };

  for (const line of script
    .replace(/\\\r?\n/g, ' ')
    .replace(SCRIPT_FOLDER, '$FOLDER')
    .split(/\r?\n/)) {
    const entries = entriesOf(line);
    let words: string[] = [];
    for (const [at, entry] of entries.entries()) {
      const op = opOf(entry);
      if (/^>|&>/.test(opOf(entries[at - 1]) ?? '') || /^[<>]/.test(op ?? '')) continue;
      if (typeof entry === 'string') words.push(entry);
      else if ('pattern' in entry) words.push(entry.pattern);
      else {
        add(words, op === '|' && COMPARES.test(`${entries[at + 1]}`));
        words = [];
        if (op === '(' || op === ')') steps.push(op === '(' ? 'open' : 'close');
      }
    }
    add(words, false);
    for (const [, inner = '', ticked = ''] of line.matchAll(/"\$\(([^()]*)\)"|`([^`]*)`/g))
      for (const step of stepsOf(inner + ticked)) if (typeof step === 'object') add(step.words, true);
  }
  return steps;
}

function opOf(entry: ParseEntry | undefined): string | undefined {
  return typeof entry === 'object' && 'op' in entry ? entry.op : undefined;
}

/** Variables are only marked here, since an earlier command on the same line may set them. */
function entriesOf(line: string): ParseEntry[] {
  const plain = (process.platform === 'win32' ? line.replaceAll('\\', '/') : line).replace(
    /\$\{\w+:?[-=]([^{}]*)\}/g,
    '$1',
  );
  try {
    return parse(plain, (name) => `\0${name.replace(/\W/g, '')}\0`);
  } catch {
    return plain.split(/\s+/).filter(Boolean);
  }
}
