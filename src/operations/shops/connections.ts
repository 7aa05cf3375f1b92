import { createHash, randomUUID } from 'node:crypto';
import type { Output } from '../../contract/index.js';
import type { Reason } from '../../domain/common/reasons.js';
import { describeFailure, ReasonError } from '../../domain/common/reasons.js';
import type { Language } from '../../domain/common/text.js';
import { formatTime, HOUR_MS } from '../../domain/common/time.js';
import type { StoredConnection } from '../../domain/shops/connections.js';
import { ConnectionUse } from '../../domain/shops/connections.js';
import { connectionKinds, requireKind } from '../../settings/connection-kinds.js';
import type { Connection } from '../../settings/connections.js';
import { connectionsOf, everyConnection, isSetInFile, placeOfNotice } from '../../settings/connections.js';
import { editConnection } from '../../settings/edit-connection.js';
import { followUpRules } from '../../settings/settings.js';
import { forgetSyncs } from '../../store/orders/syncs.js';
import type { ConnectionTest } from '../../store/shops/connections.js';
import {
  lastTests,
  lockConnections,
  saveConnections,
  saveTest,
  secretsOf,
  withSecrets,
} from '../../store/shops/connections.js';
import type * as workflows from '../../workflows/index.js';
import { logAction, shopOf } from '../access.js';
import type { Call, Operation } from '../context.js';
import { resultWithinTime, startOnce } from '../temporal.js';

type Tested = Pick<ConnectionTest, 'remarks' | 'reason'>;

/** Notices that are typed are numbered from here, so that one added to shipwatch.yaml takes no other's name. */
const FIRST_TYPED_NOTICE = 101;
const MOST_NOTICES = 10;

const noSuchConnection = (): Error => new ReasonError('NOT_FOUND', { code: 'no_connection' });

function useOf(name: string): ConnectionUse {
  const use = ConnectionUse.safeParse(name.replace(/^notice-\d+$/, 'notice')).data;
  if (!use) throw noSuchConnection();
  return use;
}

const digestOf = ({ stored, settings }: Connection): string =>
  stored?.revision ?? createHash('sha256').update(JSON.stringify(settings)).digest('hex');

function resultOf(
  { name, settings }: Connection,
  { remarks, reason }: Tested,
  language: Language,
): Output<'testConnection'> {
  if (reason) return { result: 'failed', remarks, error: describeFailure(reason, language) };
  return {
    result: name === 'desk' && settings.kind === 'webhook' ? 'not_tried' : 'works',
    remarks,
    error: null,
  };
}

export const listConnections: Operation<'listConnections'> = async (call, input) => {
  const shop = await shopOf(call, input.shop);
  const tests = await lastTests(call.db, shop.id);
  const items = everyConnection(connectionsOf(call.settings, shop)).map((connection) => {
    const { name, settings, stored } = connection;
    const test = tests.find((each) => each.name === name && each.digest === digestOf(connection));
    return {
      name,
      use: useOf(name),
      kind: settings.kind ?? 'email',
      read_only: isSetInFile(call.settings, shop.id, name),
      variables: Object.entries(stored ? {} : settings).flatMap(([key, value]) =>
        key.endsWith('_env') && value ? String(value) : [],
      ),
      values: stored?.values ?? {},
      secrets: stored?.secrets ?? [],
      revision: stored?.revision ?? null,
      last_test: test
        ? {
            ...resultOf(connection, test, input.lang ?? shop.language),
            at: formatTime(test.tested_at, shop.time_zone),
            diagnosis: test.reason?.code === 'quoted' ? test.reason.text : undefined,
          }
        : null,
    };
  });
  const { raiseAfterMs } = followUpRules(call.settings, shop.id);
  return {
    items,
    has_public_url: call.settings.public_url !== undefined,
    raise_after_hours: raiseAfterMs && raiseAfterMs / HOUR_MS,
  };
};

export const listConnectionKinds: Operation<'listConnectionKinds'> = async () => ({
  items: connectionKinds().map((kind) => ({
    ...kind,
    fields: kind.fields.map(({ path: _, ...field }) => field),
  })),
});

function nameOfNewNotice(all: StoredConnection[]): string {
  const places = all.filter(({ use }) => use === 'notice').map(placeOfNotice);
  if (places.length >= MOST_NOTICES)
    throw new ReasonError('VALIDATION_FAILED', { code: 'too_many_notices', most: MOST_NOTICES });
  return `notice-${Math.max(FIRST_TYPED_NOTICE - 1, ...places) + 1}`;
}

/** Replaces one stored connection with what `change` makes of it, or with none. Gives its name. */
function replace(
  call: Call,
  shopId: string,
  input: { name: string; revision?: string },
  change: (name: string, before?: StoredConnection) => StoredConnection | undefined,
): Promise<string> {
  if (isSetInFile(call.settings, shopId, input.name))
    throw new ReasonError('WRONG_STATUS', { code: 'set_in_file' });
  return call.db.transaction().execute(async (tx) => {
    // In the order of a sync, which takes its own row and then the shop's.
    if (input.name === 'source') await forgetSyncs(tx, shopId);
    const all = await lockConnections(tx, shopId);
    const name = input.name === 'notice' ? nameOfNewNotice(all) : input.name;
    const before = all.find((each) => each.name === name);
    if (input.revision !== undefined && input.revision !== (before?.revision ?? 'none'))
      throw new ReasonError('WRONG_STATUS', { code: 'connection_changed' });
    const after = change(name, before);
    await saveConnections(
      tx,
      shopId,
      (before ? all.map((each) => (each === before ? after : each)) : [...all, after]).filter(
        (each) => each !== undefined,
      ),
    );
    const action = after ? 'connection_saved' : 'connection_removed';
    await logAction({ ...call, db: tx }, shopId, action, `${name}: ${(after ?? before)?.kind}`);
    return name;
  });
}

export const setConnection: Operation<'setConnection'> = async (call, input) => {
  const { id } = await shopOf(call, input.shop);
  const use = useOf(input.name);
  const saved = await replace(call, id, input, (name, before) => {
    if (!before && use === 'notice' && input.name !== 'notice') throw noSuchConnection();
    const kind = requireKind(use, input.kind ?? before?.kind ?? (use === 'mail' ? 'email' : ''));
    const kept =
      before?.kind === kind.kind
        ? { values: before.values, secrets: secretsOf(call.secret, id, before) }
        : undefined;
    const { values, secrets } = editConnection(kind, kept, input.values);
    return withSecrets(
      call.secret,
      id,
      { name, use, kind: kind.kind, revision: randomUUID(), values },
      secrets,
    );
  });
  const item = (await listConnections(call, { shop: id })).items.find(({ name }) => name === saved);
  if (!item) throw noSuchConnection();
  return item;
};

export const removeConnection: Operation<'removeConnection'> = async (call, input) => {
  const { id } = await shopOf(call, input.shop);
  const removed = await replace(call, id, input, (_name, before) => {
    if (!before) throw noSuchConnection();
    return undefined;
  });
  return { removed };
};

const NO_ANSWER: { remarks: string[]; reason: Reason } = { remarks: [], reason: { code: 'test_unfinished' } };

export const testConnection: Operation<'testConnection'> = async (call, { name, ...input }) => {
  const shop = await shopOf(call, input.shop);
  const connection = everyConnection(connectionsOf(call.settings, shop)).find((each) => each.name === name);
  if (!connection) throw noSuchConnection();
  const workflowId = `test-${shop.id}-${randomUUID()}`;
  const staticSummary = `Test the ${name} of shop ${shop.id}`;
  await startOnce(call, 'testConnection', {
    shopId: shop.id,
    workflowId,
    args: [shop.id, name],
    staticSummary,
  });
  const { remarks, reason = null } =
    (await resultWithinTime<typeof workflows.testConnection>(call, workflowId)) ?? NO_ANSWER;
  await saveTest(call.db, {
    shop_id: shop.id,
    name,
    digest: digestOf(connection),
    tested_at: new Date(),
    remarks,
    reason,
  });
  return resultOf(connection, { remarks, reason }, input.lang ?? shop.language);
};
