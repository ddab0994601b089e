import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/fixtures/**', '**/node_modules/**'],
    // Most tests wait for a process of their own, so no core is kept free.
    maxWorkers: '100%',
    reporters: ['dot'],
    // An address that Pith refuses, so that no test reaches a developer's own Ollama.
    env: { OLLAMA_HOST: 'ollama.invalid' },
    // Only a hang should reach these, even on a busy machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
