import type { SecretReader } from '../domain/common/connection.js';
import { ShipwatchError } from '../domain/common/errors.js';
import type { Environment } from './environment.js';

/** Settings give a secret by naming its variable. */
export function secretReader({ variables }: Environment): SecretReader {
  return (name) => {
    const value = variables[name];
    if (value) return value;
    throw new ShipwatchError(
      'BAD_CREDENTIALS',
      `shipwatch.yaml names the variable ${name}, which is not set. Set it, and restart.`,
    );
  };
}
