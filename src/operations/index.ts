import type { CoreEndpointName } from '../contract/index.js';
import { ENDPOINTS, type EndpointName, type Output } from '../contract/index.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { parseInput } from '../domain/common/text.js';
import { mayActAs } from '../domain/shops/access.js';
import { isOutage } from '../store/db.js';
import { ADDED_OPERATIONS } from './add-ons.js';
import * as operations from './all.js';
import type { Call, Operation } from './context.js';
import { withKnownFulfiller } from './orders/filters.js';

const ALL_OF_THE_CORE: { [N in CoreEndpointName]: Operation<N> } = operations;
const CORE: Partial<{ [N in EndpointName]: Operation<N> }> = ALL_OF_THE_CORE;

export function requireRights(call: Call, name: EndpointName): void {
  const { roles, method } = ENDPOINTS[name];
  if (call.caller.read_only && method !== 'GET')
    throw new ShipwatchError('FORBIDDEN', 'This session is read-only.');
  if (!mayActAs(call.caller, roles)) {
    throw new ShipwatchError(
      'FORBIDDEN',
      `This needs the role ${roles.join(' or ')}, and the token's role is ${call.caller.role}. Ask a person who has that role.`,
    );
  }
}

/** The one way in, for the API and the console alike: who may, is the input sound, then do it. */
export async function perform<N extends EndpointName>(
  call: Call,
  name: N,
  input: unknown,
): Promise<Output<N>> {
  requireRights(call, name);
  const operation: Operation<N> | undefined = CORE[name] ?? ADDED_OPERATIONS.endpoints[name];
  if (!operation) throw new Error(`The add-on that declares ${name} has no operation for it.`);
  return operation(call, await withKnownFulfiller(call, parseInput(ENDPOINTS[name].input, input)));
}

/** How Node says that a client has left in the middle of its request. */
const isHangUp = (error: unknown): boolean =>
  error instanceof Error && error.message === 'aborted' && 'code' in error && error.code === 'ECONNRESET';

/** What a caller is told about any error. The cause of an unforeseen one is for the log alone. */
export function explain(error: unknown): ShipwatchError {
  if (error instanceof ShipwatchError) return error;
  if (isHangUp(error))
    return new ShipwatchError('VALIDATION_FAILED', 'The request was cut off before its end. Send it again.');
  if (isOutage(error)) {
    const detail =
      'The database did not answer, so this is no result, and a write may or may not have happened. Repeat the same call, with the same request_id if it has one.';
    return new ShipwatchError('UNAVAILABLE', detail, {}, { cause: error });
  }
  return new ShipwatchError(
    'INTERNAL',
    "Something unforeseen went wrong. The server's log has the cause.",
    {},
    { cause: error },
  );
}
