import { systemProxyFor } from '../../http/system-proxy.js';
import type { Settings } from '../../settings/settings.js';
import { PageChecker } from '../../verify/checker.js';
import type { Environment } from '../environment.js';
import { chromiumChoice } from './chromium.js';

export function createPageChecker(environment: Environment, settings: Settings): PageChecker {
  return new PageChecker({ ...chromiumChoice(environment, settings), proxyFor: systemProxyFor });
}
