import type { Browser, BrowserType, LaunchOptions } from 'playwright';
import { messageOf, ShipwatchError } from '../domain/common/errors.js';
import { requireChromium } from './find.js';

// Chromium keeps only the last --disable-features, so this repeats those of Playwright's that matter here.
const DISABLED_FEATURES = [
  'AimEnabled',
  'AutofillServerCommunication',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'Translate',
  'msForceBrowserSignIn',
  // These send POSTs from outside the page, where no request interception sees them.
  'NetworkErrorLogging',
  'Reporting',
  // A prerendered page runs scripts in a tab that nobody watches.
  'Prerender2',
  // These would move some frames to processes of their own, where a snapshot cannot read them.
  'IsolateSandboxedIframes',
  'OriginKeyedProcessesByDefault',
  // A new frame for every document slows each load of a kept page.
  'RenderDocument',
  // Even headless, each window would load the address bar's pop-ups, which is over half the cost of a new context.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
];

const QUIET_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-domain-reliability',
  '--disable-sync',
  '--no-pings',
  `--disable-features=${DISABLED_FEATURES.join(',')}`,
];

/** For a browser that only its contexts' own proxies lead out of. The flags above leave some calls to Google. */
const NO_CALLS_OF_ITS_OWN = [
  '--proxy-server=http://nowhere.invalid',
  '--host-resolver-rules=MAP nowhere.invalid ~NOTFOUND',
];

export interface ChromiumChoice {
  chromiumPath?: string;
  withoutSandbox?: boolean;
}

/** Undefined if the sandbox is on. */
export function whyNoSandbox({ withoutSandbox }: ChromiumChoice): string | undefined {
  if (withoutSandbox) return 'SHIPWATCH_BROWSER_SANDBOX is off';
  if (process.platform === 'linux' && process.getuid?.() === 0)
    return 'Chromium has none for root. Run shipwatch as an ordinary user';
  return undefined;
}

/**
 * Options for `launch` or `launchPersistentContext`. Signals are left to the program's own shutdown.
 * Chromium is driven over a pipe, and exits when that closes, so it cannot outlive a killed parent.
 */
export async function launchOptions(
  choice: ChromiumChoice = {},
  flags: string[] = [],
): Promise<LaunchOptions> {
  return {
    executablePath: await requireChromium(choice.chromiumPath),
    chromiumSandbox: whyNoSandbox(choice) === undefined,
    args: [...QUIET_FLAGS, ...flags],
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  };
}

const SANDBOX_FAILED = /sandboxing failed|No usable sandbox|SUID sandbox|Failed to move to new namespace/;
/** A program that gives up by itself, or that the shell cannot run. One that was killed may start next time. */
const GAVE_UP = /exitCode=(1|126|127),/;
const NO_DISPLAY = /X ?server/i;

function explainLaunch(cause: unknown, path?: string): unknown {
  const log = messageOf(cause);
  const cannotStart = (detail: string) => new ShipwatchError('BROWSER_MISSING', detail, {}, { cause });
  if (SANDBOX_FAILED.test(log)) {
    return cannotStart(
      `${path} cannot start its sandbox on this machine. Install Google Chrome or Debian's chromium-sandbox, or allow user namespaces. If you trust every site not to attack the browser, set SHIPWATCH_BROWSER_SANDBOX=off.`,
    );
  }
  if (!GAVE_UP.test(log) || NO_DISPLAY.test(log)) return cause;
  const lastWords = [...log.matchAll(/\[err\] ([^\p{Cc}]+)/gu)].at(-1)?.[1] ?? 'it gave no reason';
  return cannotStart(
    `${path} does not start (${lastWords}). Mend it, or name another browser in browser.path.`,
  );
}

/** Starts Chromium in the way that `start` chooses. One that cannot start on this machine is `BROWSER_MISSING`. */
export async function startChromium<Started>(
  choice: ChromiumChoice,
  flags: string[],
  start: (chromium: BrowserType, options: LaunchOptions) => Promise<Started>,
): Promise<Started> {
  const options = await launchOptions(choice, flags);
  const { chromium } = await import('playwright');
  return start(chromium, options).catch((error: unknown) =>
    Promise.reject(explainLaunch(error, options.executablePath)),
  );
}

/** It reaches nothing but through a context that is given a proxy. */
export function startHeadless(choice: ChromiumChoice, flags: string[] = []): Promise<Browser> {
  return startChromium(choice, [...NO_CALLS_OF_ITS_OWN, ...flags], (chromium, options) =>
    chromium.launch(options),
  );
}
