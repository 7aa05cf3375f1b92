import type { ListedCheck } from '../../domain/page-checks/after.js';
import { listedChecks } from '../../verify/registry.js';
import type { Environment } from '../environment.js';
import { readSettings } from '../settings-file.js';

/** The checks in this folder's shipwatch.yaml, for when the server cannot be asked. Undefined if it names none. */
export function localChecks(environment: Environment): ListedCheck[] | undefined {
  try {
    const checks = listedChecks(Object.entries(readSettings(environment).checks));
    return checks.length > 0 ? checks : undefined;
  } catch {
    return undefined;
  }
}
