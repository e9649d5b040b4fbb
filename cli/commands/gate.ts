import type { Command } from 'commander';
import { changeRules, listGates, turnGateOff, turnGateOn } from '../../clients/cursor/gate/setup.ts';
import { type Machine, thisMachine } from '../../clients/install/installer.ts';
import type { Gates } from '../../core/api/gate.ts';
import type { Language } from '../../core/language.ts';
import { GATE_TERMS, gateOff } from '../../core/wording/gate.ts';
import { personsLanguage } from '../language.ts';
import { subcommandsOf } from '../options.ts';
import { type JsonOption, report } from '../output.ts';

type Options = JsonOption & { project: string };

const PROJECT = ['--project <dir>', 'the folder, or a .code-workspace file', '.'] as const;

const WORDS = {
  none: {
    en: 'No project is gated. "pchat gate on" gates this one.',
    zh: '没有项目开启把关。“pchat gate on”为当前项目开启。',
  },
  empty: {
    en: 'Every command waits for you. Add rules with: pchat gate allow "git diff *"',
    zh: '每条命令都会等你批准。添加规则：pchat gate allow "git diff *"',
  },
  broken: { en: 'THE GATE IS NOT WORKING.', zh: '把关没有生效。' },
};

function listing({ gates, problem }: Gates, language: Language): string[] {
  const lines = gates.flatMap(({ project, rules }) => [
    project,
    ...(rules.length > 0 ? rules : [WORDS.empty[language]]).map((rule) => `  ${rule}`),
  ]);
  if (problem) lines.push(`${WORDS.broken[language]} ${problem}`);
  return lines.length > 0 ? lines : [WORDS.none[language]];
}

/** Makes a change, and shows the gates as they then are, with the change's own notes. */
async function show(
  options: JsonOption,
  change?: (machine: Machine) => Promise<string[] | undefined>,
): Promise<void> {
  const machine = thisMachine(await personsLanguage());
  const notes = (await change?.(machine)) ?? [];
  const gates = await listGates(machine);
  const lines = [...listing(gates, machine.language), ...notes.map((note) => `- ${note}`)];
  report(options, { ...gates, notes }, lines.join('\n'));
}

export function define(gate: Command): void {
  const command = subcommandsOf(gate, 'list');
  gate.description(
    "In a gated project, Cursor's commands and MCP calls wait for you unless a rule allows them.",
  );

  command('list', 'show the gated projects and their allowlists').action((options: JsonOption) =>
    show(options),
  );

  command('on', 'gate a project')
    .option(...PROJECT)
    .action((options: Options) =>
      show(options, async (machine) => {
        await turnGateOn(machine, options.project);
        return GATE_TERMS[machine.language];
      }),
    );

  command('off', 'stop gating it, and forget its allowlist')
    .option(...PROJECT)
    .action((options: Options) =>
      show(options, async (machine) =>
        (await turnGateOff(machine, options.project)).map((project) => gateOff(project)[machine.language]),
      ),
    );

  command('allow <rule>', 'add a rule, in quotes: "npm test", "git diff *" or "mcp:SERVER:TOOL"')
    .option(...PROJECT)
    .action((rule: string, options: Options) =>
      show(options, (machine) => changeRules(machine, options.project, { add: [rule] })),
    );

  command('remove <rule>', 'take a rule out')
    .option(...PROJECT)
    .action((rule: string, options: Options) =>
      show(options, (machine) => changeRules(machine, options.project, { remove: [rule] })),
    );
}
