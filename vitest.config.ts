import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const slowMachine = { testTimeout: 60_000, hookTimeout: 60_000, expect: { poll: { timeout: 30_000 } } };

export default defineConfig({
  test: {
    // Most tests spend their time waiting for another process.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    projects: [
      {
        test: {
          ...slowMachine,
          name: 'unit',
          include: ['**/*.test.ts'],
          exclude: ['e2e/**', '**/node_modules/**', 'release/**'],
        },
      },
      {
        test: {
          ...slowMachine,
          name: 'e2e',
          include: ['e2e/**/*.test.ts'],
          exclude: ['e2e/{real,long,package}/**'],
        },
      },
      { test: { ...slowMachine, name: 'package', include: ['e2e/package/*.test.ts'], testTimeout: 900_000 } },
      { test: { ...slowMachine, name: 'real', include: ['e2e/real/**/*.test.ts'], testTimeout: 600_000 } },
      {
        test: {
          name: 'long',
          include: ['e2e/long/*.test.ts'],
          testTimeout: 0,
          hookTimeout: 60_000,
          expect: { poll: { timeout: 120_000, interval: 250 } },
          disableConsoleIntercept: true,
        },
      },
    ],
  },
});
