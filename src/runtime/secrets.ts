import type { Dependencies } from '../activities/dependencies.js';
import type { SecretReader } from '../domain/common/connection.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { ReasonError } from '../domain/common/reasons.js';
import type { Context } from '../operations/context.js';
import { secretsOf } from '../store/shops/connections.js';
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

/** A connection that was typed reads its own sealed secrets and no variable, and dials within the fence. */
export function accessGiver(
  environment: Environment,
  { settings, secret: key }: Context,
): Dependencies['accessTo'] {
  const fence = { allowed: settings.allow_addresses };
  return (shopId, { stored }) => {
    if (!stored) return { secret: secretReader(environment) };
    const secrets = secretsOf(key, shopId, stored);
    function secret(name: string): string {
      const value = secrets[name.toLowerCase()];
      if (value) return value;
      throw new ReasonError('BAD_CREDENTIALS', { code: 'secret_unreadable' });
    }
    return { secret, fence };
  };
}
