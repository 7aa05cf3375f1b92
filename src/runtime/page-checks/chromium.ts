import { findChromium, requireChromium } from '../../browser/find.js';
import { installChromium } from '../../browser/install.js';
import { type ChromiumChoice, startHeadless, whyNoSandbox } from '../../browser/launch.js';
import { signInByHand } from '../../browser/sign-in.js';
import { messageOf } from '../../domain/common/errors.js';
import type { StorageState } from '../../domain/page-checks/storage-state.js';
import type { Settings } from '../../settings/settings.js';
import type { Environment } from '../environment.js';
import { readSettings } from '../settings-file.js';

export function chromiumChoice(environment: Environment, { browser }: Settings): ChromiumChoice {
  return { chromiumPath: browser.path, withoutSandbox: environment.SHIPWATCH_BROWSER_SANDBOX === 'off' };
}

/** Starts the browser and opens a tab, as a check would. Says which browser it is, and if it has its sandbox. */
export async function tryChromium(choice: ChromiumChoice): Promise<string> {
  const chromiumPath = await requireChromium(choice.chromiumPath);
  const browser = await startHeadless({ ...choice, chromiumPath });
  await browser.newPage().finally(() => browser.close());
  const reason = whyNoSandbox(choice);
  return `${chromiumPath} starts, ${reason ? `with no sandbox: ${reason}` : 'in its sandbox'}`;
}

/** Installs a browser if there is none. Without one everything else still runs, so a failure is only reported. */
export async function ensureChromium(choice: ChromiumChoice, say: (line: string) => void): Promise<void> {
  try {
    if (!(await findChromium(choice.chromiumPath))) await installChromium((step) => say(`${step} (once)…`));
    const reason = whyNoSandbox(choice);
    if (reason) say(`Pages are checked with no sandbox: ${reason}.`);
    else await tryChromium(choice);
  } catch (error) {
    say(`${messageOf(error)}\nUntil there is a browser, investigations end as unverified.`);
  }
}

export function signInInWindow(
  environment: Environment,
  url: string,
  finished: () => Promise<unknown>,
): Promise<StorageState> {
  return signInByHand({ url, finished, ...chromiumChoice(environment, readSettings(environment)) });
}
