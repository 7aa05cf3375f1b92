import { join } from 'node:path';
import { ShipwatchError } from '../../domain/common/errors.js';
import type { Environment } from '../../runtime/environment.js';
import { readSettings } from '../../runtime/settings-file.js';
import type { Settings } from '../../settings/settings.js';
import { type Profile, signIn } from '../driver/profile.js';
import { notebookFor } from '../settings.js';

export function profileOf({ dataDir }: Environment, { browser }: Settings): Profile {
  return { folder: join(dataDir, 'notebook-profile'), chromiumPath: browser.path };
}

/** Gives the profile's folder, once the person has quit the browser. */
export async function signInToNotebook(
  environment: Environment,
  say: (text: string) => void,
): Promise<string> {
  const settings = readSettings(environment);
  const notebook = notebookFor(settings.notebook, null);
  if (notebook instanceof ShipwatchError) throw notebook;
  const profile = profileOf(environment, settings);
  say('Sign in to NotebookLM in the window that opens, then quit that browser.');
  await signIn(profile, notebook.base_url);
  return profile.folder;
}
