// Which lines of a makefile bear on a target. Make itself is not asked, since reading a makefile runs its code.
import { isCheck, isTest } from './names.ts';

interface Block {
  kind: 'rule' | 'variable' | 'directive';
  /** A rule's targets, or the variable. */
  names: string[];
  /** A rule's prerequisites, the variable's value, or the whole directive. */
  value: string;
  recipe: string[];
  head: string;
}

/** Stands for the target of a bare `make`. */
const DEFAULT_TARGET = '.DEFAULT_GOAL';

const VARIABLE = /^(?:override\s+)?([\w.-]+)\s*[:?+!]*=\s*(.*)$/;
const RULE =
  /^(?!(?:export|define|ifn?eq|ifn?def|-?s?include)\b)((?:\$\([^)]*\)|[^:=])+)::?([^;]*)(?:;(.*))?$/;
const REFERENCE = /\$[({]([\w.-]+)(?::[^)}]*)?[)}]/g;
/** Read by make or by the programs that it starts, though no recipe names them. */
const IMPLICIT = /^(\..*|SHELL|CC|CXX|LDLIBS|\w*(FLAGS|PATH|OPTS|OPTIONS))$/;
const BUILTINS: Record<string, string> = { MAKE: 'make', CURDIR: '.', PWD: '.', CC: 'cc', CXX: 'c++' };

const wordsOf = (text: string): string[] => text.split(/[\s|]+/).filter(Boolean);

export function parseMakefile(text: string): Block[] {
  const blocks: Block[] = [];
  let rule: Block | undefined;
  for (const line of text.replace(/\\\r?\n\s*/g, ' ').split(/\r?\n/)) {
    const head = line.replace(/(^|\s)#.*/, '').trim();
    if (!head) continue;
    if (rule && line.startsWith('\t')) {
      rule.recipe.push(line.trim());
      continue;
    }
    const [, variable, value = ''] = VARIABLE.exec(head) ?? [];
    const [, targets, needs = '', inline] = (variable ? undefined : RULE.exec(head)) ?? [];
    if (variable) blocks.push({ kind: 'variable', names: [variable], value, recipe: [], head });
    else if (targets) {
      rule = { kind: 'rule', names: wordsOf(targets), value: needs, recipe: inline ? [inline] : [], head };
      blocks.push(rule);
    } else blocks.push({ kind: 'directive', names: [], value: head, recipe: [], head });
    if (variable || head.startsWith('define')) rule = undefined;
  }
  return blocks;
}

/** With the variables filled in. One that is not known is left for the shell's reader. */
function expand(text: string, blocks: Block[], depth = 0): string {
  return text.replace(REFERENCE, (_, name: string) => {
    const values = blocks.filter(({ kind, names }) => kind === 'variable' && names[0] === name);
    if (values.length === 0 || depth > 3) return BUILTINS[name] ?? `$${name.replace(/\W/g, '')}`;
    return expand(values.map(({ value }) => value).join(' '), blocks, depth + 1).slice(0, 10_000);
  });
}

export function includesOf(blocks: Block[]): string[] {
  return blocks.flatMap(({ kind, head }) =>
    kind === 'directive'
      ? wordsOf(expand(/^[-s]?include\s(.*)/.exec(head)?.[1] ?? '', blocks).replace(/\$\(wildcard|\)/g, ''))
      : [],
  );
}

function firstTarget(blocks: Block[]): string | undefined {
  return blocks.find(({ kind, names }) => kind === 'rule' && !/^\.|%/.test(names[0] ?? ''))?.names[0];
}

function phonyTargets(blocks: Block[]): string[] {
  return blocks.flatMap(({ names, value }) => (names[0] === '.PHONY' ? wordsOf(expand(value, blocks)) : []));
}

export interface MakePlan {
  /** The targets and variables that `goals` depend on. */
  names: string[];
  /** The shell commands that they run. */
  commands: string[];
  /** Files that those write. */
  built: string[];
  /** Targets that a file of the same name would switch off. */
  shadowable: string[];
}

export function planFor(goals: string[], blocks: Block[]): MakePlan {
  const plan: MakePlan = { names: [], commands: [], built: [], shadowable: [] };
  const names = new Set(goals.length > 0 ? goals : [DEFAULT_TARGET, firstTarget(blocks) ?? '']);
  const phony = phonyTargets(blocks);
  const unused = new Set(
    blocks
      .filter((block) => block.names[0] !== '.PHONY')
      .map((block) => ({
        ...block,
        targets: block.names.flatMap((name) => [name, ...wordsOf(expand(name, blocks))]),
      })),
  );
  for (const name of names) {
    for (const block of unused) {
      if (block.kind !== 'directive' && !block.targets.includes(name)) continue;
      unused.delete(block);
      const needs = wordsOf(expand(block.value, blocks));
      if (block.kind === 'rule' || name === DEFAULT_TARGET) for (const need of needs) names.add(need);
      const text = [block.head, ...block.recipe].join('\n');
      for (const [, used = ''] of text.matchAll(/\$[({](?:call )?([\w.-]+)/g)) names.add(used);
      const automatic: Record<string, string> = {
        $$: '$',
        '$@': name,
        '$<': needs[0] ?? '',
        '$^': needs.join(' '),
      };
      const commands = block.recipe.map((line) =>
        expand(line, blocks)
          .replace(/^[@+\s-]+/, '')
          .replace(/\$[$@<^]/g, (mark) => automatic[mark] ?? mark),
      );
      plan.commands.push(...commands);
      if (commands.length === 0 || phony.includes(name)) continue;
      const writes =
        /[./]/.test(name) ||
        commands.some((line) => ['-o ', '> ', 'touch '].some((how) => line.includes(how + name)));
      (writes ? plan.built : plan.shadowable).push(name);
    }
  }
  return { ...plan, names: [...names] };
}

/** What a makefile says about `names`. Another target or variable, or one more source file, leaves it the same. */
export function makefileView(text: string, names: string[]): unknown {
  const blocks = parseMakefile(text);
  const bears = ({ kind, names: own }: Block): boolean =>
    kind === 'directive' ||
    own.some(
      (name) => names.includes(name) || /[%$]/.test(name) || (IMPLICIT.test(name) && name !== '.PHONY'),
    );
  const isSourceFile = (word: string): boolean =>
    /^[\w./-]+\.(c|cc|cpp|h|hpp|o)$/.test(word) && !isTest(word.replace(/\.o$/, '.c')) && !isCheck(word);
  return {
    first: names.includes(DEFAULT_TARGET) && firstTarget(blocks),
    phony: names.filter((name) => phonyTargets(blocks).includes(name)),
    lines: blocks
      .filter(bears)
      .flatMap(({ head, recipe }) => [head, ...recipe])
      .map((line) => line.split(/\s+/).filter((word) => !isSourceFile(word))),
  };
}
