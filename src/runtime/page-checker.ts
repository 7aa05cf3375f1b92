import { getProxyForUrl } from 'proxy-from-env';
import type { Settings } from '../settings/settings.js';
import { PageChecker } from '../verify/checker.js';
import { chromiumChoice } from './chromium.js';
import type { Environment } from './environment.js';

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;

/** By HTTPS_PROXY, HTTP_PROXY and NO_PROXY. A proxy's loopback is not this machine's, so that is never sent to one. */
export function systemProxyFor(url: string): string {
  return LOOPBACK.test(new URL(url).hostname) ? '' : getProxyForUrl(url);
}

export function createPageChecker(environment: Environment, settings: Settings): PageChecker {
  return new PageChecker({ ...chromiumChoice(environment, settings), proxyFor: systemProxyFor });
}
