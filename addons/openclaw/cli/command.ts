import { type Command, Option } from 'commander';
import { personsLanguage } from '../../../cli/language.ts';
import { subcommandsOf } from '../../../cli/options.ts';
import { type JsonOption, report } from '../../../cli/output.ts';
import { reportChecks } from '../../../cli/setup/report-checks.ts';
import { reportSetup } from '../../../cli/setup/report-setup.ts';
import { thisSite } from '../../../clients/install/installer.ts';
import { CLIENT_IDS } from '../../../clients/install/installers.ts';
import { BRAIN_AGENTS } from '../../brain/core/api.ts';
import { runDoctor } from './doctor.ts';
import { type SetupOptions, setUp, uninstall } from './setup.ts';
import { bridgeStatus } from './status.ts';

const list = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.split(/[\s,]+/).filter(Boolean),
];
const here = async () => thisSite(await personsLanguage());

async function setUpAndReport(options: SetupOptions, isUpgrade: boolean): Promise<void> {
  const site = await here();
  const result = await setUp(site, options, isUpgrade);
  const models = [result.primary, ...result.fallbacks].join(' → ');
  const note = { en: `Models: ${models}`, zh: `模型：${models}` }[site.language];
  reportSetup(options, { ...result, notes: models ? [note] : [] }, site.language);
}

export function define(command: Command): void {
  const add = subcommandsOf(command);

  add('setup', "make the brain OpenClaw's model, and give your agent OpenClaw's tools")
    .addOption(new Option('--agent <name>', 'the CLI behind the brain').choices(BRAIN_AGENTS))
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
    const { facts, text } = await bridgeStatus(process.env);
    report(options, facts, text);
  });
  add('doctor', 'check both bridges').action(async (options: JsonOption) => {
    const site = await here();
    reportChecks(options, await runDoctor(site), site.language);
  });
  add('uninstall', 'undo the setup').action(async (options: JsonOption) => {
    const site = await here();
    reportSetup(options, { ...(await uninstall(site)), notes: [] }, site.language);
  });
}
