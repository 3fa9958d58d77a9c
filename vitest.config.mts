import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // The default leaves a core free, which on two cores is half the machine.
    maxWorkers: '100%',
    projects: [
      { test: { name: 'core', include: ['test/{unit,cli,lsp,install}/**/*.test.ts'], testTimeout: 60_000 } },
      {
        test: {
          name: 'editor',
          include: ['test/editor/*.test.ts'],
          fileParallelism: false,
          testTimeout: 120_000,
          hookTimeout: 300_000,
        },
      },
      { test: { name: 'interop', include: ['test/interop/*.test.ts'], testTimeout: 180_000, hookTimeout: 900_000 } },
    ],
  },
});
