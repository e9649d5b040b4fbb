// Runs build/tasks/NAME.ts. Plain JavaScript, because a fresh clone has nothing that can run TypeScript yet.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

// npm writes its own lock file last, so an install that was interrupted is done again.
if (!['.package-lock.json', 'tsx'].every((name) => existsSync(`node_modules/${name}`))) {
  console.error('Installing the dependencies, once...');
  // `npm i -g <git url>` leaks its global flag into this process, so it is turned off by name.
  const flags = '--global=false --prefix=. --include=dev --ignore-scripts --loglevel=error';
  execSync(`npm ci ${flags}`, { stdio: ['ignore', 2, 2] });
}

const { register } = await import('tsx/esm/api');
register();
await import(`./tasks/${process.argv[2]}.ts`);
