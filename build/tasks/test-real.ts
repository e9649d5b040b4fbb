import { messageOf } from '../../core/errors.ts';
import { bundle } from '../bundle.ts';
import { cannot, runIsolated } from '../isolated-tests.ts';
import { ensureBrowser } from '../programs.ts';
import { installActionlint, installCodeServer, installMongod, installOpenClaw } from '../real-programs.ts';

await bundle();
if (!(await installOpenClaw()))
  cannot('install OpenClaw', 'Its Node comes from conda-forge: install micromamba.');
if (!(await installActionlint())) cannot('install actionlint', 'Put it, or micromamba, on the PATH.');
if (!(await installMongod())) cannot('install MongoDB', 'It comes from conda-forge: install micromamba.');
if (!(await installCodeServer())) cannot('install VS Code', 'It comes from conda-forge: install micromamba.');
const browser = await ensureBrowser().catch((error: unknown) => cannot('find a browser', messageOf(error)));
await runIsolated('real', { PCHAT_BROWSER: browser || undefined });
