import { createHash, randomBytes } from 'node:crypto';
import { chooseOrders } from '../../domain/chases/asking.js';
import type { MessageFacts } from '../../domain/chases/message.js';
import { itemCount } from '../../domain/common/reasons.js';
import type { GateState, ProposalKey, ProposalStart } from '../../domain/proposals/gate.js';
import { proposalStart } from '../../domain/proposals/gate.js';
import { ownWorkflowId } from '../../domain/proposals/ids.js';
import type { Shop } from '../../domain/shops/shop.js';
import { followUpRules } from '../../settings/settings.js';
import type { StoredChase } from '../../store/chases/chases.js';
import {
  chaseCriteria,
  claimChase,
  findChase,
  lockChases,
  ordersProposed,
  replaceDrafts,
  saveNotAsked,
  selectLateParts,
} from '../../store/chases/chases.js';
import { insertMessages } from '../../store/chases/messages.js';
import type { Db } from '../../store/db.js';
import { loadContacts } from '../../store/orders/fulfillers.js';
import { lockRound, move } from '../../store/proposals/proposals.js';
import { getShop } from '../../store/shops/shops.js';
import type { Dependencies } from '../dependencies.js';
import { gateState, waitEnds } from '../proposals/state.js';

interface AutomaticChase {
  request_id: string;
  fulfillers: string[] | null;
  actor: string;
  sweep_id?: string;
}

/** Claims a chase for a sweep or a follow-up, once. Gives the workflow to start. */
export async function proposeChase(
  tx: Db,
  shop: Shop,
  { fulfillers, actor, ...request }: AutomaticChase,
): Promise<ProposalStart> {
  const key = { shop_id: shop.id, workflow_id: ownWorkflowId('chase', shop.id, request.request_id) };
  const criteria = JSON.stringify(await chaseCriteria(tx, shop, fulfillers));
  const scope = { is_automatic: true, fulfillers, order_ids: null, due_within_ms: 0 };
  await claimChase(tx, { ...key, ...request, request_hash: actor, criteria }, scope, actor);
  return proposalStart({ ...key, kind: 'chase' });
}

async function writeMessages(
  { settings }: Dependencies,
  tx: Db,
  shop: Shop,
  chase: StoredChase,
): Promise<MessageFacts[]> {
  const parts = await selectLateParts(tx, shop, chase, followUpRules(settings, shop.id));
  const { byFulfiller, notAsked } = chooseOrders(parts, chase, await ordersProposed(tx, shop.id));
  await saveNotAsked(tx, chase.workflow_id, notAsked);
  const contacts = await loadContacts(tx, shop.id);
  const heading = {
    shop_name: shop.name ?? shop.id,
    time_zone: shop.time_zone,
    has_link: settings.public_url !== undefined,
  };
  return [...byFulfiller].map(([fulfiller, orders]) => ({
    message_id: `msg-${randomBytes(8).toString('hex')}`,
    fulfiller,
    heading: { ...heading, language: contacts.get(fulfiller)?.language ?? shop.language },
    orders,
  }));
}

/** Writes the messages and freezes them, with their digest, before anyone is asked. */
export function draftMessages(dependencies: Dependencies, key: ProposalKey, now: number): Promise<GateState> {
  return dependencies.db.transaction().execute(async (tx) => {
    await lockChases(tx, key.shop_id);
    const [proposal, chase] = [await lockRound(tx, key), await findChase(tx, key.workflow_id)];
    if (proposal?.status !== 'investigating' || !chase) return gateState(dependencies, proposal);

    const shop = await getShop(tx, key.shop_id);
    const messages = await writeMessages(dependencies, tx, shop, chase);
    if (chase.is_automatic)
      await replaceDrafts(
        tx,
        shop.id,
        messages.map(({ fulfiller }) => fulfiller),
      );
    await insertMessages(tx, key, messages);
    const drafted = await move(tx, key, {
      from: ['investigating'],
      to: messages.length > 0 ? 'awaiting_approval' : 'no_action',
      reason: itemCount('chase', messages.length),
      set: {
        item_ids: messages.map(({ message_id }) => message_id),
        digest: createHash('sha256').update(JSON.stringify(messages)).digest('hex'),
        expires_at: messages.length > 0 ? waitEnds(dependencies, now) : null,
      },
    });
    return gateState(dependencies, drafted.proposal);
  });
}
