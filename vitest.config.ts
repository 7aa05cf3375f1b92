import { defineConfig } from 'vitest/config';

const common = {
  // Files share their modules, since loading them again for each costs seconds. Each starts its own instances.
  isolate: false,
  setupFiles: 'src/notebook/add-on.ts',
  testTimeout: 240_000,
  hookTimeout: 180_000,
  expect: { poll: { timeout: 45_000, interval: 50 } },
};

/** Modules that need neither Temporal nor a database. */
const standalone = ['domain', 'sources', 'desks', 'browser', 'verify', 'notebook'].map(
  (module) => `test/${module}/**/*.test.ts`,
);

/** Files that restart processes, wait out desks or open many pages. CI runs them; `npm test` leaves them out to stay quick. */
const long = [
  'test/console/{journey,forms,every-form,mishaps,uploads,approvals,access,rights,today,chasing,figures,connections}.test.ts',
  'test/runtime/{revocations,traces,tls,proxies}.test.ts',
  'test/operations/{checks,delivery,blocked,doubt,sync,retention,races,status-table,in-sight,connections}.test.ts',
  'test/workflows/follow-up-timers.test.ts',
  'test/verify/{whole-page,faults,seen}.test.ts',
  'test/notebook/page.test.ts',
  'test/upgrades/{data-folders,temporal-version}.test.ts',
  'test/runtime/{no-worker,scale-out,backup,embedded}.test.ts',
  'test/operations/{notebook,notebook-kill}.test.ts',
  'test/eval/cases.test.ts',
  'test/acceptance/records.test.ts',
];
const redmine = ['test/redmine/**/*.test.ts'];
/** Files that need a program of another maker's. */
const tools = ['test/tools/**/*.test.ts'];
const installs = ['test/package/**/*.test.ts'];

const onRealParts = { ...common, globalSetup: 'test/support/global-setup.ts' };

export default defineConfig({
  test: {
    // Most tests wait on other processes, so even two cores keep three files busy.
    maxWorkers: 3,
    projects: [
      { test: { name: 'modules', ...common, include: standalone, exclude: long } },
      {
        test: {
          name: 'system',
          ...onRealParts,
          include: ['test/**/*.test.ts'],
          exclude: [...standalone, ...long, ...redmine, ...tools, ...installs],
        },
      },
      { test: { name: 'long', ...onRealParts, include: long } },
      { test: { name: 'redmine', ...onRealParts, include: redmine } },
      { test: { name: 'tools', ...onRealParts, include: tools } },
      { test: { name: 'package', ...common, include: installs } },
    ],
  },
});
