import { nextOffset } from '../../contract/endpoint.js';
import type { Message } from '../../domain/chases/chase.js';
import { messageOutcome } from '../../domain/chases/chase.js';
import { ReasonError } from '../../domain/common/reasons.js';
import { settingsOfShop } from '../../settings/settings.js';
import { audit } from '../../store/audit.js';
import type { StoredMessage } from '../../store/chases/messages.js';
import {
  confirmMessage,
  countMessages,
  messageItem,
  revokeLink,
  selectMessages,
} from '../../store/chases/messages.js';
import { takeLease } from '../../store/proposals/outbox.js';
import { logAction, shopOf } from '../access.js';
import type { Call, Operation } from '../context.js';
import { requireOrder } from '../orders/filters.js';
import { describeMessages, isForHand, withoutShipped } from './view.js';
export const listMessages: Operation<'listMessages'> = async (
  call,
  { shop: named, lang, offset = 0, ...asked },
) => {
  const { db } = call;
  const shop = await shopOf(call, named);
  const filter = { ...asked, offset, released: true };
  const [total, rows] = await Promise.all([
    countMessages(db, shop.id, filter),
    selectMessages(db, shop.id, filter),
  ]);
  if (total === 0 && asked.order_id) await requireOrder(db, shop.id, asked.order_id);
  const items = await describeMessages(call, shop, rows, lang ?? shop.language);
  return { total, items, next_offset: nextOffset(offset, items.length, total) };
};

/** Does something to a message, and gives it as it then stands. */
async function withMessage(
  call: Call,
  ref: { shop?: string; message_id: string },
  act: (message: StoredMessage) => Promise<void>,
): Promise<Message> {
  const shop = await shopOf(call, ref.shop);
  const read = (): Promise<StoredMessage[]> =>
    selectMessages(call.db, shop.id, { message_id: ref.message_id });
  for (const message of await read()) await act(message);
  const [shown] = await describeMessages(call, shop, await read(), shop.language);
  if (shown) return shown;
  throw new ReasonError('NOT_FOUND', { code: 'unknown_message' });
}

export const markMessageSent: Operation<'markMessageSent'> = (call, ref) =>
  withMessage(call, ref, async (message) => {
    const { db, caller, settings } = call;
    const { shop_id, workflow_id, fulfiller } = message;
    if (messageOutcome(message.outcome) === 'sent') return;
    // The lease shows that the mail server is not being handed it this moment.
    if (!isForHand(message) || !(await takeLease(db, messageItem(message), 10_000, { byPerson: true })))
      throw new ReasonError('WRONG_STATUS', { code: 'not_for_hand' });
    await confirmMessage(db, withoutShipped(message), {
      answerWithinMs: settingsOfShop(settings, shop_id).chase.answer_within,
      sentBy: caller.name,
    });
    await audit(db, {
      shop_id,
      workflow_id,
      actor: caller.name,
      action: 'sent_by_hand',
      reason: { code: 'sent_by_hand', fulfiller },
    });
  });

export const revokeMessageLink: Operation<'revokeMessageLink'> = (call, ref) =>
  withMessage(call, ref, async ({ shop_id, message_id }) => {
    await revokeLink(call.db, message_id);
    await logAction(call, shop_id, 'link_revoked', message_id);
  });
