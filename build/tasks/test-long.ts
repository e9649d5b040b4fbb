import { bundle } from '../bundle.ts';
import { runIsolated } from '../isolated-tests.ts';

await bundle();
await runIsolated('long', { PCHAT_LONG_MINUTES: process.env.PCHAT_LONG_MINUTES });
