import { defineConfig } from 'vitest/config';

export default defineConfig({ test: { include: ['test/spark/*.test.ts'], testTimeout: 900_000 } });
