import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, Connection } from '@temporalio/client';
import proto from '@temporalio/proto';
import type { Logger } from 'pino';

const { INDEXED_VALUE_TYPE_KEYWORD: KEYWORD, INDEXED_VALUE_TYPE_INT: INT } =
  proto.temporal.api.enums.v1.IndexedValueType;
const searchAttributes = { ShopId: KEYWORD, InvestigationStatus: KEYWORD, OrderCount: INT };
const USES_THEM_ALL = "ShopId='A' AND InvestigationStatus='failed' AND OrderCount=0";

/** Gives whether Temporal has them now. A server that refuses us may have been given them by its own admin. */
export async function registerSearchAttributes(
  { connection, workflow, options }: Client,
  log: Logger,
): Promise<boolean> {
  const succeeds = (call: () => Promise<unknown>): Promise<boolean> =>
    connection.withDeadline(Date.now() + 5000, call).then(
      () => true,
      () => false,
    );
  const canSearch = (): Promise<boolean> => succeeds(() => workflow.count(USES_THEM_ALL));
  if (await canSearch()) return true;
  const { namespace } = options;
  const isAdded =
    connection instanceof Connection &&
    (await succeeds(() => connection.operatorService.addSearchAttributes({ namespace, searchAttributes })));
  // A cluster takes a few seconds to learn of them.
  for (let tries = isAdded ? 10 : 0; tries > 0; tries--) {
    if (await canSearch()) return true;
    await sleep(500);
  }
  log.warn(
    'Temporal lacks the search attributes ShopId, InvestigationStatus (Keyword) and OrderCount (Int), so its UI cannot list what awaits approval',
  );
  return false;
}
