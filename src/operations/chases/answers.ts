import { checkAnswer } from '../../domain/chases/answer.js';
import { ReasonError } from '../../domain/common/reasons.js';
import { settingsOfShop } from '../../settings/settings.js';
import { insertAnswer, loadAnswers } from '../../store/chases/answers.js';
import { loadInquiries } from '../../store/chases/inquiries.js';
import { fulfillersOfOrder } from '../../store/orders/late-lines.js';
import { shopOf } from '../access.js';
import type { Operation } from '../context.js';
import { requireOrder } from '../orders/filters.js';
export const recordAnswer: Operation<'recordAnswer'> = async (
  call,
  { shop: named, order_id, fulfiller: asked, ...given },
) => {
  const { db, settings, caller } = call;
  const shop = await shopOf(call, named);
  await requireOrder(db, shop.id, order_id);
  checkAnswer(given, shop.time_zone);
  const names = await fulfillersOfOrder(db, shop.id, order_id);
  const fulfiller = asked ?? (names.length === 1 ? names[0] : undefined);
  if (!fulfiller || !names.includes(fulfiller))
    throw new ReasonError('VALIDATION_FAILED', { code: 'not_its_order', names }, '', {
      fields: ['fulfiller'],
    });

  const answer = { ...given, order_id, fulfiller, recorded_by: caller.name };
  await db
    .transaction()
    .execute((tx) => insertAnswer(tx, shop, answer, settingsOfShop(settings, shop.id).chase.answer_within));
  call.markAs('created');
  const [answersTo, inquiriesOn] = await Promise.all([
    loadAnswers(db, shop, [order_id]),
    loadInquiries(db, shop, [order_id]),
  ]);
  return { order_id, answers: answersTo(order_id), inquiries: inquiriesOn(order_id) };
};
