import { bundle } from '../bundle.ts';
import { ensureBrowser, ensureTestRunners } from '../programs.ts';
import { run, runSteps } from '../run.ts';

await runSteps({
  lint: () => run('npx', ['biome', 'check', '--error-on-warnings']),
  'folder cycles': () => run('node', ['build/task.mjs', 'folder-cycles']),
  types: () => run('npx', ['tsc']),
  'dead code': () => run('npx', ['knip']),
  build: () => bundle().then(() => true),
  'make, pytest and Git LFS': ensureTestRunners,
  'unit, property and process tests': () => run('npx', ['vitest', 'run', '--project=unit', '--project=e2e']),
  'browser tests': async () => run('npx', ['playwright', 'test'], { PCHAT_BROWSER: await ensureBrowser() }),
  'the packaged app, where one has been built': () => run('npm', ['run', '--silent', 'test:app']),
});
