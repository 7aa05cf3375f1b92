import { sql } from 'kysely';
import type { Answer, GivenAnswer } from '../../domain/chases/answer.js';
import { formatTime, startOfDay } from '../../domain/common/time.js';
import type { Shop } from '../../domain/shops/shop.js';
import type { Db } from '../db.js';
import { anyOf } from '../db.js';
import { byOrder } from '../orders/by-order.js';
import { noteWord } from './inquiries.js';
/** Loads the answers about any number of orders, and gives a look-up by order id. The oldest come first. */
export async function loadAnswers(
  db: Db,
  shop: Shop,
  orderIds: string[],
): Promise<(orderId: string) => Answer[]> {
  const given = db
    .selectFrom('answers')
    .where('shop_id', '=', shop.id)
    .where('order_id', '=', anyOf(orderIds));
  const ofOrder = byOrder(await given.selectAll().orderBy('id').execute());
  return (orderId) =>
    ofOrder(orderId).map(({ fulfiller, answer, day, tracking, reason, recorded_by, at }) => ({
      fulfiller,
      answer,
      day,
      tracking,
      reason,
      by: recorded_by ?? fulfiller,
      via: recorded_by === null ? 'link' : 'team',
      at: formatTime(at, shop.time_zone),
    }));
}

export interface NewAnswer extends GivenAnswer {
  order_id: string;
  fulfiller: string;
  /** Null where the fulfiller gave it through its link. */
  recorded_by: string | null;
}

/**
 * `showsWithinMs` is how long a "has shipped" may take to show in the data. Saying the same again changes nothing,
 * unless the fulfiller has been asked in between. So neither a retry nor a repeated claim buys more time.
 */
export async function insertAnswer(
  tx: Db,
  shop: Shop,
  given: NewAnswer,
  showsWithinMs: number,
  at = new Date(),
): Promise<void> {
  const { order_id, fulfiller, answer, day = null, tracking = null, reason = null, recorded_by } = given;
  await sql`select pg_advisory_xact_lock(hashtext(${`answer ${shop.id} ${fulfiller}`}))`.execute(tx);
  const about = sql`shop_id = ${shop.id} and order_id = ${order_id} and fulfiller = ${fulfiller}`;
  const { rows: repeats } = await sql`
    select from (select * from answers where ${about} order by id desc limit 1) as latest
    where (answer, day, tracking, reason) is not distinct from (${answer}, ${day}, ${tracking}, ${reason})
      and exists (select from inquiries where ${about} and last_word <> 'asked')
  `.execute(tx);
  if (repeats.length > 0) return;

  const promised_by = day === null ? null : startOfDay(day, shop.time_zone, 1);
  await tx
    .insertInto('answers')
    .values({
      shop_id: shop.id,
      order_id,
      fulfiller,
      answer,
      day,
      promised_by,
      tracking,
      reason,
      recorded_by,
      at,
    })
    .execute();
  const waits_until = promised_by ?? new Date(at.getTime() + (answer === 'shipped' ? showsWithinMs : 0));
  await noteWord(tx, { shop_id: shop.id, fulfiller, order_ids: [order_id], word: answer, at, waits_until });
}
