import { join, resolve } from 'node:path';
import type { NativeConnection } from '@temporalio/worker';
import { bindSteps } from '../activities/bind.js';
import { ShipwatchError } from '../domain/common/errors.js';
import type { Context } from '../operations/context.js';
import type { Environment } from '../runtime/environment.js';
import type { Lifetime } from '../runtime/lifetime.js';
import { chromiumChoice } from '../runtime/page-checks/chromium.js';
import { readSettings, settingsPath } from '../runtime/settings-file.js';
import { runWorker } from '../runtime/temporal/worker.js';
import type { Settings } from '../settings/settings.js';
import { driveNotebook } from './activities/drive.js';
import type { Driver } from './driver/driver.js';
import type { Probe } from './driver/probe.js';
import { type Profile, signIn } from './driver/profile.js';
import { NOTEBOOK_QUEUE } from './queue.js';
import { type NotebookSettings, notebookFor } from './settings.js';

function profileOf(environment: Environment, settings: Settings): Profile {
  return { folder: join(environment.dataDir, 'notebook-profile'), ...chromiumChoice(environment, settings) };
}

async function driverOf(
  environment: Environment,
  settings: Settings,
  notebook: NotebookSettings,
): Promise<Driver> {
  const { loadSelectors } = await import('./driver/selectors.js');
  const overrides = notebook.selectors && resolve(settingsPath(environment), '..', notebook.selectors);
  return {
    profile: profileOf(environment, settings),
    site: { baseUrl: notebook.base_url, selectors: loadSelectors(overrides) },
    timings: timingsOf(notebook),
  };
}

export function timingsOf(notebook: NotebookSettings): Driver['timings'] {
  return {
    check: notebook.check_interval,
    quiet: 3 * notebook.check_interval,
    optional: 3000,
    load: notebook.load_timeout,
    answer: notebook.answer_timeout,
    source: notebook.source_timeout,
  };
}

/** For the commands that open the profile themselves, with no server. */
function localSettings(environment: Environment): { settings: Settings; notebook: NotebookSettings } {
  const settings = readSettings(environment);
  const notebook = notebookFor(settings.notebook, null);
  if (notebook instanceof ShipwatchError) throw notebook;
  return { settings, notebook };
}

export async function probeNotebook(environment: Environment, notebookId?: string): Promise<Probe> {
  const { settings, notebook } = localSettings(environment);
  const { runProbe } = await import('./driver/driver.js');
  return runProbe(await driverOf(environment, settings, notebook), notebookId);
}

/** Gives the profile's folder, once the person has quit the browser. */
export async function signInToNotebook(
  environment: Environment,
  say: (text: string) => void,
): Promise<string> {
  const { settings, notebook } = localSettings(environment);
  const profile = profileOf(environment, settings);
  say('Sign in to NotebookLM in the window that opens, then quit that browser.');
  await signIn(profile, notebook.base_url);
  return profile.folder;
}

export async function startNotebookWorker(
  { db, settings }: Context,
  environment: Environment,
  temporal: { connection: NativeConnection; namespace: string },
  lifetime: Lifetime,
): Promise<void> {
  const { notebook } = settings;
  if (!notebook) return;
  const driver = await driverOf(environment, settings, notebook);
  await runWorker(
    {
      ...temporal,
      taskQueue: NOTEBOOK_QUEUE,
      activities: bindSteps({ driveNotebook }, { db, driver }),
      // There is one browser profile.
      maxConcurrentActivityTaskExecutions: 1,
      maxConcurrentActivityTaskPolls: 1,
      maxHeartbeatThrottleInterval: '1s',
    },
    lifetime,
  );
}
