import type { z } from 'zod';
import { ShipwatchError } from '../../domain/common/errors.js';
import { errorOf } from '../../domain/common/problem.js';
import type { CheckJob } from '../../domain/page-checks/job.js';
import { CheckTest, PageText, Verification } from '../../domain/page-checks/verification.js';
import { findLook, findScreenshot, insertLook, type LookKey } from '../../store/page-checks/looks.js';
import { checksForShop, findCheck, findSite, listedChecks } from '../../verify/registry.js';
import { shopOf } from '../access.js';
import type { Call, Operation } from '../context.js';
import { startOnce } from '../temporal.js';
import { readUntil } from '../waiting.js';

/** Longer than usual, so that a 20 s check gets its verdict in one call. */
const VERDICT_WITHIN_MS = 30_000;

async function startLook(call: Call, shopId: string, request: CheckJob): Promise<LookKey> {
  // An unknown name is refused here, at once, and not after a wait for a browser.
  if ('action' in request.input) findCheck(call.settings, shopId, request.input.action);
  else findSite(call.settings, shopId, request.input.site);
  const key = await insertLook(call.db, shopId, call.caller.member_id, request);
  await startOnce(call, 'pageCheck', {
    shopId,
    workflowId: `look-${key.id}`,
    args: [key],
    staticSummary: `Page check for shop ${shopId}`,
  });
  return key;
}

async function look<T>(
  call: Call,
  shop: string | undefined,
  request: CheckJob,
  output: z.ZodType<T>,
  checkId?: string,
): Promise<T> {
  const { id: shop_id } = await shopOf(call, shop);
  const key = checkId ? { shop_id, id: checkId } : await startLook(call, shop_id, request);
  const stored = await readUntil(call, {
    id: key.id,
    read: () => findLook(call.db, key),
    isDone: (row) => row?.answer !== null,
    withinMs: VERDICT_WITHIN_MS,
  });
  if (
    stored?.member_id !== call.caller.member_id ||
    JSON.stringify(stored.request) !== JSON.stringify(request)
  ) {
    throw new ShipwatchError(
      'NOT_FOUND',
      'This token has no such check with these arguments. Leave check_id out to look afresh.',
    );
  }
  if (stored.answer && 'result' in stored.answer) return output.parse(stored.answer.result);
  if (stored.answer) throw errorOf(stored.answer.problem, stored.answer.problem);
  const again =
    'action' in request.input
      ? `Call again with the same arguments and check_id "${key.id}".`
      : 'Call again.';
  throw new ShipwatchError('STILL_RUNNING', `There is no verdict yet. ${again}`, { check_id: key.id });
}

export const verifyAction: Operation<'verifyAction'> = async (call, { shop, check_id, ...input }) => ({
  ...(await look(call, shop, { tool: 'verify', input }, Verification, check_id)),
  warning: call.settings.editProblem,
});

export const testCheck: Operation<'testCheck'> = async (call, { shop, check_id, ...input }) => {
  // A test of the old entry would be taken for a test of the edit.
  if (call.settings.editProblem) throw new ShipwatchError('BAD_SETTINGS', call.settings.editProblem);
  return look(call, shop, { tool: 'test', input }, CheckTest, check_id);
};

export const listChecks: Operation<'listChecks'> = async (call, { shop }) => ({
  items: listedChecks(checksForShop(call.settings, (await shopOf(call, shop)).id)),
  warning: call.settings.editProblem ?? null,
});

export const readPageText: Operation<'readPageText'> = (call, { shop, ...input }) =>
  look(call, shop, { tool: 'read', input }, PageText);

export const assertPageContains: Operation<'assertPageContains'> = (call, { shop, ...input }) =>
  look(call, shop, { tool: 'contains', input }, Verification);

export const assertElementState: Operation<'assertElementState'> = (call, { shop, ...input }) =>
  look(call, shop, { tool: 'state', input }, Verification);

export const getScreenshot: Operation<'getScreenshot'> = async (call, { shop, id }) => {
  const shopId = shop === undefined ? call.caller.shop_id : (await shopOf(call, shop)).id;
  const png = await findScreenshot(call.db, shopId, id, call.caller.role);
  if (png) return { name: 'screenshot.png', type: 'image/png', bytes: new Uint8Array(png) };
  throw new ShipwatchError(
    'NOT_FOUND',
    'This shop has no such screenshot. Old ones are removed; check again for a new one.',
  );
};
