import type { MailSettings } from '../../desks/mail/settings.js';
import { deliverMail } from '../../desks/mail/smtp.js';
import { stillToAsk, whyNotSent } from '../../domain/chases/asking.js';
import { answerLink, composeMessage, releasedAs } from '../../domain/chases/message.js';
import type { Reason } from '../../domain/common/reasons.js';
import type { GateState, ProposalKey } from '../../domain/proposals/gate.js';
import type { Connection } from '../../settings/connections.js';
import { connectionsOf } from '../../settings/connections.js';
import { followUpRules, settingsOfShop } from '../../settings/settings.js';
import type { StoredChase } from '../../store/chases/chases.js';
import { findChase, lockChases, selectLateParts } from '../../store/chases/chases.js';
import type { StoredMessage } from '../../store/chases/messages.js';
import { confirmMessage, markReleased, messageItem, selectMessages } from '../../store/chases/messages.js';
import { loadContacts } from '../../store/orders/fulfillers.js';
import { isPending } from '../../store/proposals/outbox.js';
import { queueApproved, setOutcome } from '../../store/proposals/outcomes.js';
import { findProposal } from '../../store/proposals/proposals.js';
import { getShop } from '../../store/shops/shops.js';
import type { Dependencies } from '../dependencies.js';
import type { Work } from '../heartbeat.js';
import { rereadOrders } from '../orders/reread.js';
import type { RoundStart } from '../proposals/rounds.js';
import { beginRound } from '../proposals/rounds.js';
import type { Channel, Progress } from '../proposals/send-item.js';
import { sendItem } from '../proposals/send-item.js';
import type { Pass } from '../proposals/send-pass.js';
import { sendPass } from '../proposals/send-pass.js';

/** How long a round keeps trying a mail server that is away. */
const TRY_FOR_MS = 10 * 60_000;

export function queueMessages(
  dependencies: Dependencies,
  key: ProposalKey,
  start: RoundStart,
): Promise<GateState> {
  return beginRound(dependencies, key, { ...start, tryForMs: TRY_FOR_MS }, (tx) =>
    queueApproved(tx, key, new Map()),
  );
}

/** Takes out of a message the lines that need no asking about any more. If none is left, it gives the reason. */
function release(
  { db, settings }: Dependencies,
  chase: StoredChase,
  message: StoredMessage,
  to: string | null,
): Promise<StoredMessage | { skipped: Reason }> {
  const { shop_id, message_id, fulfiller } = message;
  return db.transaction().execute(async (tx) => {
    await lockChases(tx, shop_id);
    // Another sender may have got it out while this one waited, and what was sent must stay on record as it was.
    if (!(await isPending(tx, messageItem(message)))) return message;
    const scope = {
      ...chase,
      fulfillers: [fulfiller],
      order_ids: message.orders.map(({ order_id }) => order_id),
    };
    const rules = { ...followUpRules(settings, shop_id), exceptMessage: message_id };
    const parts = await selectLateParts(tx, await getShop(tx, shop_id), scope, rules);
    const orders = stillToAsk(message.orders, parts, chase);
    if (orders.length === 0) return { skipped: whyNotSent(message.orders, parts, chase) };
    await markReleased(tx, message, orders, to);
    return { ...message, orders, released_at: new Date() };
  });
}

/** Mail cannot be looked up, and no server drops a repeat. So a message in doubt is left to a person. */
function mailChannel(
  dependencies: Dependencies,
  mail: Connection<MailSettings>,
  message: StoredMessage,
  to: string,
): Channel<object> {
  const { db, settings, secret, accessTo } = dependencies;
  const { shop_id, message_id } = message;
  const { subject, text } = composeMessage(
    releasedAs(message, settings.public_url),
    answerLink(settings.public_url, secret, message_id),
  );
  const answerWithinMs = settingsOfShop(settings, shop_id).chase.answer_within;
  return {
    name: 'mail',
    // The server is greeted once before the message is sent.
    timeout: 2 * mail.settings.timeout,
    settle_after: 0,
    dropsRepeatsForMs: 0,
    away: 'mail_away',
    send: (_body, signal) =>
      deliverMail(
        mail.settings,
        accessTo(shop_id, mail),
        { id: message_id, to: [to], subject, text },
        signal,
      ),
    confirm: () => confirmMessage(db, message, { answerWithinMs }),
  };
}

async function sendMessage(
  dependencies: Dependencies,
  chase: StoredChase,
  message_id: string,
  work: Work,
): Promise<Progress> {
  const { db, settings } = dependencies;
  const { workflow_id } = chase;
  const [drafted] = await selectMessages(db, null, { message_id });
  if (!drafted || !(await isPending(db, messageItem(drafted)))) return 'done';
  const { shop_id, fulfiller } = drafted;
  const { mail } = connectionsOf(settings, await getShop(db, shop_id));
  const to = (mail && (await loadContacts(db, shop_id, [fulfiller])).get(fulfiller)?.email) ?? null;

  await rereadOrders(
    dependencies,
    shop_id,
    drafted.orders.map(({ order_id }) => order_id),
    work,
  );
  const message = await release(dependencies, chase, drafted, to);
  if ('skipped' in message) await setOutcome(db, workflow_id, message_id, 'skipped_changed', message.skipped);
  else if (mail && to) {
    // The outbox keeps no text, since that holds the link.
    const wish = { workflow_id, body: {}, findChange: async () => undefined };
    return sendItem(
      db,
      mailChannel(dependencies, mail, message, to),
      messageItem(message),
      wish,
      work.signal,
    );
  } else await setOutcome(db, workflow_id, message_id, 'to_copy', { code: mail ? 'no_address' : 'no_mail' });
  return 'done';
}

export async function sendMessages(
  dependencies: Dependencies,
  key: ProposalKey,
  pass: Pass,
): Promise<number> {
  const { db, settings } = dependencies;
  const [proposal, chase, shop] = await Promise.all([
    findProposal(db, key),
    findChase(db, key.workflow_id),
    getShop(db, key.shop_id),
  ]);
  if (!proposal || !chase) return 0;
  return sendPass(db, shop, proposal, pass, {
    timeout: connectionsOf(settings, shop).mail?.settings.timeout ?? 0,
    send: (messageId, work) => sendMessage(dependencies, chase, messageId, work),
  });
}
