import { findChromium } from '../browser/find.js';
import { installChromium } from '../browser/install.js';
import { signInByHand } from '../browser/sign-in.js';
import { messageOf } from '../domain/common/errors.js';
import type { StorageState } from '../domain/page-checks/storage-state.js';
import type { Environment } from './environment.js';
import { readSettings } from './settings-file.js';

/** Installs a browser if there is none. Without one everything else still runs, so a failure is only reported. */
export async function ensureChromium(
  setting: string | undefined,
  say: (line: string) => void,
): Promise<void> {
  try {
    if (!(await findChromium(setting))) await installChromium((step) => say(`${step} (once)…`));
  } catch (error) {
    say(`${messageOf(error)}\nUntil there is a browser, investigations end as unverified.`);
  }
}

export function signInInWindow(
  environment: Environment,
  url: string,
  finished: () => Promise<unknown>,
): Promise<StorageState> {
  return signInByHand({ url, finished, chromiumPath: readSettings(environment).browser.path });
}
