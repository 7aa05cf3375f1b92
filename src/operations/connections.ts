import { randomUUID } from 'node:crypto';
import { ShipwatchError } from '../domain/common/errors.js';
import { describeFailure, type Reason } from '../domain/common/reasons.js';
import { HOUR_MS } from '../domain/common/time.js';
import { connectionsOf } from '../settings/connections.js';
import { followUpRules, settingsOfShop } from '../settings/settings.js';
import type * as workflows from '../workflows/connections.js';
import { shopOf } from './access.js';
import type { Operation } from './context.js';
import { resultWithinTime, startOnce } from './temporal.js';

export const listConnections: Operation<'listConnections'> = async (call, { shop }) => {
  const { id } = await shopOf(call, shop);
  const ofShop = settingsOfShop(call.settings, id);
  const items = connectionsOf(ofShop).map(({ name, settings }) => ({
    name,
    kind: settings.kind ?? 'email',
    variables: Object.entries(settings).flatMap(([key, value]) =>
      key.endsWith('_env') && value ? String(value) : [],
    ),
  }));
  const { raiseAfterMs } = followUpRules(call.settings, id);
  return { items, raise_after_hours: raiseAfterMs && raiseAfterMs / HOUR_MS };
};

const NO_ANSWER: { remarks: string[]; reason: Reason } = { remarks: [], reason: { code: 'test_unfinished' } };

export const testConnection: Operation<'testConnection'> = async (call, input) => {
  const shop = await shopOf(call, input.shop);
  const connection = connectionsOf(settingsOfShop(call.settings, shop.id)).find(
    ({ name }) => name === input.name,
  );
  if (!connection)
    throw new ShipwatchError(
      'NOT_FOUND',
      `This shop has no such connection. \`shipwatch connection list --shop ${shop.id}\` shows them.`,
    );
  const workflowId = `test-${shop.id}-${randomUUID()}`;
  const staticSummary = `Test the ${connection.name} of shop ${shop.id}`;
  await startOnce(call, 'testConnection', {
    shopId: shop.id,
    workflowId,
    args: [shop.id, connection.name],
    staticSummary,
  });
  const { remarks, reason } =
    (await resultWithinTime<typeof workflows.testConnection>(call, workflowId)) ?? NO_ANSWER;
  if (reason)
    return { result: 'failed', remarks, error: describeFailure(reason, input.lang ?? shop.language) };
  const isUntried = connection.use === 'desk' && connection.settings.kind === 'webhook';
  return { result: isUntried ? 'not_tried' : 'works', remarks, error: null };
};
