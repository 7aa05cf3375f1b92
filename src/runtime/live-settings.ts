import { statSync } from 'node:fs';
import type { Logger } from 'pino';
import { messageOf } from '../domain/common/errors.js';
import type { Settings } from '../settings/settings.js';
import type { Registry } from '../verify/settings.js';
import type { Environment } from './environment.js';
import { readSettings, settingsPath } from './settings-file.js';

/**
 * The settings of a server, whose sites and checks follow the file. It is compared at each use rather than
 * watched, so that a check run just after an edit never meets the old entry.
 */
export function liveSettings(environment: Environment, log: Logger): Settings {
  function versionOfFile(): string {
    const file = statSync(settingsPath(environment), { throwIfNoEntry: false });
    return `${file?.ino} ${file?.size} ${file?.ctimeMs}`;
  }
  let version = versionOfFile();
  const atStart = readSettings(environment);
  let registry: Registry = atStart;

  function current(): Registry {
    const now = versionOfFile();
    if (now === version) return registry;
    version = now;
    try {
      registry = readSettings(environment);
    } catch (error) {
      const editProblem = `The latest edit was not applied, so the sites and checks are as they were. ${messageOf(error)}`;
      registry = { sites: registry.sites, checks: registry.checks, editProblem };
      log.error(editProblem);
    }
    return registry;
  }

  return {
    ...atStart,
    get sites() {
      return current().sites;
    },
    get checks() {
      return current().checks;
    },
    get editProblem() {
      return current().editProblem;
    },
  };
}
