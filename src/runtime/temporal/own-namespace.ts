import { ShipwatchError } from '../../domain/common/errors.js';
import type { Db } from '../../store/db.js';
import { bindNamespace, type Installation, type Namespace } from '../../store/installation.js';

/**
 * In another namespace all open work would look lost, and would run twice. The id tells them apart,
 * since every dev server has one named `default`. `adoptId` lets that one namespace take over.
 */
export async function requireOwnNamespace(
  db: Db,
  namespace: Namespace,
  adoptId?: string,
): Promise<Installation> {
  const installation = await bindNamespace(db, namespace, adoptId === namespace.id);
  const own = installation.temporal_namespace;
  if (own?.id === namespace.id) return installation;
  const other = own?.name === namespace.name ? 'one of that name on another server' : `"${namespace.name}"`;
  throw new ShipwatchError(
    'BAD_SETTINGS',
    `This database belongs to the Temporal namespace "${own?.name}", not ${other}. Correct TEMPORAL_ENV, TEMPORAL_ADDRESS or temporal.yaml. ` +
      `If the old one is gone for good, start once with SHIPWATCH_ADOPT_NAMESPACE=${namespace.id}, which gives the open work new workflows.`,
  );
}
