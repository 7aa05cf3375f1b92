import type { LaunchOptions } from 'playwright';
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
  // These would move some frames to processes of their own, where a look cannot read them.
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

/**
 * Options for `launch` or `launchPersistentContext`. Signals are left to the program's own shutdown.
 * Chromium is driven over a pipe, and exits when that closes, so it cannot outlive a killed parent.
 */
export async function launchOptions(chromiumPath?: string, flags: string[] = []): Promise<LaunchOptions> {
  return {
    executablePath: await requireChromium(chromiumPath),
    args: [...QUIET_FLAGS, ...flags],
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  };
}
