import type { Answer, GivenAnswer } from '../../domain/chases/answer.js';
import { checkAnswer } from '../../domain/chases/answer.js';
import type { AskedOrder, MessageFacts } from '../../domain/chases/message.js';
import { messageIdInCode } from '../../domain/chases/message.js';
import { ReasonError } from '../../domain/common/reasons.js';
import { dayOf } from '../../domain/common/time.js';
import { settingsOfShop } from '../../settings/settings.js';
import { insertAnswer, loadAnswers } from '../../store/chases/answers.js';
import type { StoredMessage } from '../../store/chases/messages.js';
import { selectMessages } from '../../store/chases/messages.js';
import { ordersWaitingAt } from '../../store/orders/late-lines.js';
import { findShop } from '../../store/shops/shops.js';
import type { Context } from '../context.js';
import { limitedLinkTries } from '../people/sign-in-limits.js';
// What a fulfiller can do with the link in its message. It has no account, so the link is all that says who it is.

export interface OpenLink {
  message: MessageFacts;
  /** The message's orders. One that `is_waiting` no longer has shipped, is cancelled, or is another's now. */
  orders: (AskedOrder & { is_waiting: boolean; last_word?: Answer })[];
  answer: (answers: (GivenAnswer & { order_id: string })[]) => Promise<void>;
}

/** A wrong, an expired and a revoked link all get the same answer. */
async function messageBehind({ db, secret }: Context, code: string): Promise<StoredMessage> {
  const message_id = messageIdInCode(secret, code);
  const [message] = message_id ? await selectMessages(db, null, { message_id }) : [];
  if (message?.link_expires_at && message.link_expires_at > new Date()) return message;
  throw new ReasonError('UNAUTHENTICATED', { code: 'answer_link_spent' });
}

/** `address` is the visitor's, by which guessing is limited. */
export async function openAnswerLink(context: Context, code: string, address: string): Promise<OpenLink> {
  const { db, settings } = context;
  const message = await limitedLinkTries(context, address, () => messageBehind(context, code));
  const { shop_id, fulfiller } = message;
  const shop = await findShop(db, shop_id);
  // Nobody would read an answer to a shop that has been removed.
  if (!shop) throw new ReasonError('UNAUTHENTICATED', { code: 'answer_link_spent' });
  const orderIds = message.orders.map(({ order_id }) => order_id);
  const [waiting, answersTo] = await Promise.all([
    ordersWaitingAt(db, shop_id, fulfiller, orderIds),
    loadAnswers(db, shop, orderIds),
  ]);
  return {
    message,
    orders: message.orders.map((order) => ({
      ...order,
      is_waiting: waiting.has(order.order_id),
      // What the team wrote down may hold remarks that were meant for the team.
      last_word: answersTo(order.order_id).findLast(
        (each) => each.fulfiller === fulfiller && each.via === 'link',
      ),
    })),
    async answer(answers) {
      if (answers.length === 0) throw new ReasonError('VALIDATION_FAILED', { code: 'no_answer_given' });
      for (const answer of answers) checkAnswer(answer, shop.time_zone, dayOf(new Date(), shop.time_zone));
      await db.transaction().execute(async (tx) => {
        for (const answer of answers.filter(({ order_id }) => waiting.has(order_id)))
          await insertAnswer(
            tx,
            shop,
            { ...answer, fulfiller, recorded_by: null },
            settingsOfShop(settings, shop_id).chase.answer_within,
          );
      });
    },
  };
}
