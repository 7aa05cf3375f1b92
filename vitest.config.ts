import { defineConfig } from 'vitest/config';

const patient = {
  testTimeout: 120_000,
  hookTimeout: 180_000,
  expect: { poll: { timeout: 45_000, interval: 50 } },
};
const globalSetup = 'test/support/global-setup.ts';

/** Rooms that need neither Temporal nor a database. */
const standalone = ['domain', 'sources', 'desks', 'browser', 'verify', 'notebook'].map(
  (room) => `test/${room}/**/*.test.ts`,
);

/** Files that restart processes or wait out desks. CI runs them too; `npm test` leaves them out to stay quick. */
const long = [
  'test/console/{journey,forms,uploads}.test.ts',
  'test/runtime/{backup,embedded,traces,tls}.test.ts',
  'test/operations/{checks,notebook,delivery,blocked,doubt,sync,retention}.test.ts',
  'test/eval/cases.test.ts',
  'test/acceptance/records.test.ts',
  'test/upgrades/data-folders.test.ts',
];
/** Files that take a minute or more for a test or two, which CI has no time for. Run them before a release. */
const slow = ['test/runtime/{no-worker,scale-out}.test.ts', 'test/operations/notebook-kill.test.ts'];
const redmine = ['test/redmine/**/*.test.ts'];
/** Files that need a program of another maker's. */
const tools = ['test/tools/**/*.test.ts'];
const installs = ['test/package/**/*.test.ts'];

// Files share their modules, since loading Temporal's again for each costs seconds. Each starts its own instances.
const onRealParts = { ...patient, globalSetup, isolate: false };

export default defineConfig({
  test: {
    // Most tests wait on other processes, so even two cores keep three files busy.
    maxWorkers: 3,
    projects: [
      { test: { name: 'rooms', ...patient, include: standalone } },
      {
        test: {
          name: 'system',
          ...onRealParts,
          include: ['test/**/*.test.ts'],
          exclude: [...standalone, ...long, ...slow, ...redmine, ...tools, ...installs],
        },
      },
      { test: { name: 'long', ...onRealParts, include: long } },
      { test: { name: 'slow', ...onRealParts, include: slow } },
      { test: { name: 'redmine', ...onRealParts, include: redmine } },
      { test: { name: 'tools', ...onRealParts, include: tools } },
      { test: { name: 'package', ...patient, include: installs } },
    ],
  },
});
