import { bundle } from '../bundle.ts';
import { cannot, runIsolated } from '../isolated-tests.ts';
import { installMongod } from '../real-programs.ts';

await bundle();
if (!(await installMongod())) cannot('install MongoDB', 'It comes from conda-forge: install micromamba.');
await runIsolated('long', { PCHAT_LONG_MINUTES: process.env.PCHAT_LONG_MINUTES });
