// Takes a command line apart, as far as it can be known what would run. Nothing is run.
import { type Command, parse, type Redirection, type Statement, type Word, type WordPart } from 'unbash';
import { visibleCommand } from '../../../core/text/visible.ts';

/** One program with its arguments. */
export interface SimpleCommand {
  /** With the variables that are set in front of it. */
  words: string[];
  /** The files that it is given as input. */
  reads: string[];
}

const MAX_CHARACTERS = 20_000;
/** On Windows the shell is PowerShell, which reads only these as bash does. */
const PLAIN = /^[\w ./:=-]*$/;

class Unsure extends Error {}

function isLiteral(part: WordPart): boolean {
  if (part.type === 'DoubleQuoted') return part.parts.every(isLiteral);
  return part.type === 'Literal' || part.type === 'SingleQuoted';
}

/** What a variable, a glob or a substitution becomes cannot be known from here. */
function literal(word: Word | undefined): string {
  if (!word || word.parts?.every(isLiteral) === false) throw new Unsure();
  return word.value;
}

function filesRead(redirection: Redirection): string[] {
  if (redirection.type === 'HereDoc') {
    if (!redirection.delimiter?.quoted || !redirection.closing) throw new Unsure();
    return [];
  }
  const { type, operator, descriptor } = redirection;
  const target = literal(redirection.target);
  if (descriptor?.type === 'FileDescriptorVariable') throw new Unsure();
  if (type === 'HereString' || target === '/dev/null' || (operator === '>&' && /^[12]$/.test(target)))
    return [];
  if (operator === '<') return [target];
  throw new Unsure();
}

function simple({ prefix, name, args, redirects }: Command): SimpleCommand {
  const all = [...prefix.filter((each) => each.type === 'Assignment'), ...(name ? [name] : []), ...args];
  const words = all.map((word) => {
    if (word.type === 'Word') return literal(word);
    if (word.value.type !== 'Word' || word.index || word.append) throw new Unsure();
    return `${word.name}=${literal(word.value)}`;
  });
  if (words.length === 0) throw new Unsure();
  return { words, reads: redirects.flatMap(filesRead) };
}

function partsOf(node: Statement | Statement['command']): SimpleCommand[] {
  switch (node.type) {
    case 'Command':
      return [simple(node)];
    case 'Statement':
      return partsOf(node.command);
    case 'Pipeline':
    case 'AndOr':
      return node.commands.flatMap(partsOf);
    case 'Subshell':
    case 'BraceGroup':
      return node.body.commands.flatMap(partsOf);
    default:
      throw new Unsure();
  }
}

/** Every command in the line, in order. Nothing, if there is any doubt of what it would run or write. */
export function commandsIn(line: string, platform = process.platform): SimpleCommand[] | undefined {
  if (line.length > MAX_CHARACTERS || visibleCommand(line) !== line) return undefined;
  if (platform === 'win32' && !PLAIN.test(line)) return undefined;
  try {
    const script = parse(line);
    const commands = script.commands.flatMap(partsOf);
    return script.errors?.length || commands.length === 0 ? undefined : commands;
  } catch (error) {
    if (error instanceof Unsure) return undefined;
    throw error;
  }
}
