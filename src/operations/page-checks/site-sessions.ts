import type { Output } from '../../contract/index.js';
import {
  deleteSiteSession,
  findSiteSession,
  type SessionKey,
  saveSiteSession,
} from '../../store/page-checks/site-sessions.js';
import { findSite, sitesForShop } from '../../verify/registry.js';
import { logAction, shopOf } from '../access.js';
import type { Call, Operation } from '../context.js';

async function keyOf(call: Call, { shop, site }: { shop?: string; site: string }): Promise<SessionKey> {
  const { id } = await shopOf(call, shop);
  findSite(call.settings, id, site);
  return { shop_id: id, member_id: call.caller.member_id, site };
}

async function infoOf({ db, secret, settings }: Call, key: SessionKey): Promise<Output<'saveSession'>> {
  const site = findSite(settings, key.shop_id, key.site);
  const saved = await findSiteSession(db, secret, key);
  return {
    site: key.site,
    sign_in_url: site.origin + (site.sign_in_path ?? '/'),
    needs_session: site.session === 'user',
    session: saved ? { user_name: saved.user_name, saved_at: saved.saved_at.toISOString() } : null,
  };
}

export const listSites: Operation<'listSites'> = async (call, { shop }) => {
  const { id } = await shopOf(call, shop);
  const keys = [...sitesForShop(call.settings, id).keys()].map((site) => ({
    shop_id: id,
    member_id: call.caller.member_id,
    site,
  }));
  return { items: await Promise.all(keys.map((key) => infoOf(call, key))) };
};

export const saveSession: Operation<'saveSession'> = async (call, input) => {
  const key = await keyOf(call, input);
  await saveSiteSession(call.db, call.secret, key, {
    state: input.state,
    user_name: input.user_name ?? null,
  });
  await logAction(call, key.shop_id, 'session_saved', key.site);
  return infoOf(call, key);
};

export const removeSession: Operation<'removeSession'> = async (call, input) => {
  const key = await keyOf(call, input);
  await deleteSiteSession(call.db, key);
  return infoOf(call, key);
};
