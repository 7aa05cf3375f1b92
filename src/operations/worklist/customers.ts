import { nextOffset } from '../../contract/endpoint.js';
import { formatTime } from '../../domain/common/time.js';
import { dataReachesTo, periodOf } from '../../domain/orders/criteria.js';
import { isLeftBehind } from '../../domain/orders/order.js';
import { WORKLIST_WORDS } from '../../domain/words/worklist.js';
import type { CustomerToTell } from '../../domain/worklist/customers.js';
import { draftToCustomer, expectedDay } from '../../domain/worklist/customers.js';
import { WorkPlace } from '../../domain/worklist/worklist.js';
import { loadInquiries } from '../../store/chases/inquiries.js';
import { pageOfCustomers, recordsDeliveries, saveTold } from '../../store/worklist/customers.js';
import { logAction, shopOf } from '../access.js';
import type { Operation } from '../context.js';
import { readCursor, writeCursor } from '../cursor.js';
import { dataWarnings } from '../orders/basis.js';
import { requireOrders } from '../orders/filters.js';
import type { Cell } from '../spreadsheet.js';
import { MAX_FILE_ROWS, requireRoomInFile, tableFile, timeCell } from '../spreadsheet.js';
import { wordsFor } from '../words.js';
export const listCustomersToTell: Operation<'listCustomersToTell'> = async (call, input) => {
  const { db } = call;
  const { told, limit } = input;
  const shop = await shopOf(call, input.shop);
  const words = wordsFor(call, input.lang ?? shop.language);
  const asOf = periodOf(input, new Date()).as_of;
  const after = readCursor(input, WorkPlace);
  const hasDeliveries = await recordsDeliveries(db, shop.id);
  const [{ total, remaining, rows }, { freshness, warnings }] = await Promise.all([
    pageOfCustomers(db, shop, { asOf, hasDeliveries, told, after, limit, offset: input.offset ?? 0 }),
    dataWarnings(db, shop, words),
  ]);
  if (!hasDeliveries) warnings.push(WORKLIST_WORDS[words.language].noDeliveries);

  const inquiriesOn = await loadInquiries(
    db,
    shop,
    rows.map(({ order_id }) => order_id),
  );
  const items = rows.map((row) => {
    const { order_id, why, deliver_by, is_shipped, told_at, told_by } = row;
    return {
      order_id,
      why,
      draft: draftToCustomer({ ...row, expected_on: expectedDay(inquiriesOn(order_id)) }, shop),
      deliver_by: formatTime(deliver_by, shop.time_zone),
      shipped_at: is_shipped ? formatTime(row.shipped_at, shop.time_zone) : null,
      unconfirmed:
        (why === 'promise_passed' && Number(deliver_by) > dataReachesTo(shop, asOf)) ||
        (!is_shipped && isLeftBehind(shop, row)),
      told: told_at && told_by ? { at: formatTime(told_at, shop.time_zone), by: told_by } : null,
    };
  });
  const next_offset = nextOffset(total - remaining + (input.offset ?? 0), items.length, total);
  const last = next_offset === null ? undefined : rows.at(-1);
  const next_cursor = last ? writeCursor([last.rank, last.key, last.order_id]) : null;
  return { total, items, next_offset, next_cursor, judges_shipped: hasDeliveries, freshness, warnings };
};

const COLUMNS: Record<string, (customer: CustomerToTell) => Cell> = {
  order_id: ({ order_id }) => order_id,
  why: ({ why }) => why,
  deliver_by: ({ deliver_by }) => timeCell(deliver_by),
  shipped_at: ({ shipped_at }) => timeCell(shipped_at),
  unconfirmed: ({ unconfirmed }) => (unconfirmed ? 'yes' : null),
  draft: ({ draft }) => draft,
  told_at: ({ told }) => timeCell(told?.at ?? null),
  told_by: ({ told }) => told?.by ?? null,
};

export const downloadCustomersToTell: Operation<'downloadCustomersToTell'> = async (
  call,
  { format, local_times, ...asked },
) => {
  requireRoomInFile((await listCustomersToTell(call, { ...asked, limit: 1 })).total);
  const { items, warnings, freshness } = await listCustomersToTell(call, { ...asked, limit: MAX_FILE_ROWS });
  const name = `customers-to-tell${items.length === 0 && freshness.stale ? '-INCOMPLETE-DATA' : ''}`;
  return tableFile(
    name,
    { format, local_times },
    { ...COLUMNS, warnings: () => warnings.join(' ') || null },
    items,
  );
};

export const markCustomersTold: Operation<'markCustomersTold'> = async (
  call,
  { shop: named, order_ids, told },
) => {
  const shop = await shopOf(call, named);
  await requireOrders(call.db, shop.id, order_ids);
  await saveTold(call.db, shop.id, order_ids, told ? call.caller.name : null);
  await logAction(call, shop.id, told ? 'customers_told' : 'customers_untold', order_ids.join(' '));
  return { marked: new Set(order_ids).size };
};
