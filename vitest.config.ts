import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/fixtures/**'],
    reporters: ['dot'],
    // Only a hang should reach these, even on a busy machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
