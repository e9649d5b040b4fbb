import { type Command, Option } from 'commander';
import { personsLanguage } from '../../../cli/language.ts';
import { subcommandsOf } from '../../../cli/options.ts';
import { type JsonOption, tell } from '../../../cli/output.ts';
import { reportChecks, reportSetup } from '../../../cli/setup/report.ts';
import { thisMachine } from '../../../clients/install/installer.ts';
import { CLIENT_IDS } from '../../../clients/install/installers.ts';
import { RUN_AGENTS } from '../../../core/runs/run.ts';
import { runDoctor } from './doctor.ts';
import { type SetupOptions, setUp, uninstall } from './setup.ts';
import { bridgeStatus } from './status.ts';

const list = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.split(/[\s,]+/).filter(Boolean),
];
const here = async () => thisMachine(await personsLanguage());

async function setUpAndReport(options: SetupOptions, isUpgrade: boolean): Promise<void> {
  const machine = await here();
  const result = await setUp(machine, options, isUpgrade);
  const models = [result.primary, ...result.fallbacks].join(' → ');
  const note = { en: `Models: ${models}`, zh: `模型：${models}` }[machine.language];
  reportSetup(options, { ...result, notes: models ? [note] : [] }, machine.language);
}

export function define(command: Command): void {
  const add = subcommandsOf(command);

  add('setup', "make the OpenAI-compatible endpoint OpenClaw's model, and give your agent OpenClaw's tools")
    .addOption(new Option('--agent <name>', 'the CLI behind the endpoint').choices(RUN_AGENTS))
    .option('--primary <model>', 'the model to use (default: ask, or auto)')
    .option('--fallback <models>', 'those to try next, in order, separated by commas', list)
    .option('--client <names>', `who else gets the tools: any of ${CLIENT_IDS}`, list)
    .option('--allow <tools>', 'the only tools to offer; * is a wildcard, and alone lifts the limit', list)
    .option('--yes', 'ask nothing')
    .action((options: SetupOptions) => setUpAndReport(options, false));
  add('upgrade', 'refresh the models and paths, and keep the choices')
    .option('--yes', 'allow a downgrade')
    .action((options: SetupOptions) => setUpAndReport(options, true));
  add('status', 'show the versions, models and tools').action(async (options: JsonOption) => {
    const { facts, words } = await bridgeStatus(process.env);
    await tell(options, facts, words);
  });
  add('doctor', 'check both bridges').action(async (options: JsonOption) => {
    const machine = await here();
    reportChecks(options, await runDoctor(machine), machine.language);
  });
  add('uninstall', 'undo the setup').action(async (options: JsonOption) => {
    const machine = await here();
    reportSetup(options, { ...(await uninstall(machine)), notes: [] }, machine.language);
  });
}
