import type { TestProject } from 'vitest/node';
import { setUp } from '../../scripts/set-up.js';
import { quietLifetime } from '../../src/evaluation/acceptance/instance.js';
import { startSharedParts } from '../../src/evaluation/acceptance/shared-parts.js';
import { readEnvironment } from '../../src/runtime/environment.js';
import { allStarted } from '../../src/runtime/lifetime.js';
import { startPostgres } from './postgres.js';
import { findTimeSkipper } from './time-skipping.js';

declare module 'vitest' {
  interface ProvidedContext {
    parts: Awaited<ReturnType<typeof startSharedParts>>;
    postgresUrl: string;
    timeSkipper: Awaited<ReturnType<typeof findTimeSkipper>> | null;
  }
}

export default async function (project: TestProject) {
  setUp();
  const lifetime = quietLifetime();
  const notRun: string[] = [];
  const without = (what: string) => (error: Error) => {
    notRun.push(`NOT RUN: ${what}\n  Cause: ${error.message}`);
    return null;
  };
  const [parts, postgres, timeSkipper] = await allStarted([
    startSharedParts(readEnvironment(), console.error, lifetime),
    startPostgres(lifetime),
    findTimeSkipper().catch(
      without('the timers at their real length. They ran on the dev server, in seconds.'),
    ),
  ]).catch(async (error) => {
    await lifetime.stop();
    throw error;
  });
  project.provide('parts', parts);
  project.provide('postgresUrl', postgres.url);
  project.provide('timeSkipper', timeSkipper);

  return async () => {
    await lifetime.stop();
    if (notRun.length === 0) return;
    console.error(`\n${notRun.join('\n')}\n`);
    if (process.env.CI) process.exitCode = 1;
  };
}
