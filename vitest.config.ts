import { defineConfig } from 'vitest/config'

const patience = { testTimeout: 120_000, hookTimeout: 300_000 }

const ON_BOTH_CATALOGS =
  'answers,catalog,sync,guarantees,simulation,lifecycle,generations,time,services'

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
      {
        test: {
          name: 'postgres',
          include: [`test/{${ON_BOTH_CATALOGS}}/**/*.test.ts`],
          exclude: ['**/*.embedded.test.ts'],
          provide: { backEnd: 'postgres' },
          globalSetup: 'test/servers/postgres-setup.ts',
          ...patience,
        },
      },
      {
        test: {
          name: 'servers',
          include: ['test/servers/**/*.test.ts'],
          // Last and one file at a time, since these tests kill servers and start JVMs.
          sequence: { groupOrder: 1 },
          fileParallelism: false,
          ...patience,
        },
      },
    ],
  },
})
