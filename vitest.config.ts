import { defineConfig } from 'vitest/config'

const patience = { testTimeout: 120_000, hookTimeout: 300_000 }

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'local',
          include: ['test/**/*.test.ts'],
          exclude: ['test/servers/**'],
          ...patience,
        },
      },
      { test: { name: 'servers', include: ['test/servers/**/*.test.ts'], ...patience } },
    ],
  },
})
