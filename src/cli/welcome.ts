// What `serve` says once it is ready.
import { createClient } from '../client/client.js';
import { CONSOLE } from '../contract/console.js';
import { messageOf } from '../domain/common/errors.js';
import type { LocalServer } from '../domain/shops/access.js';
import { TOUR_SHOP } from '../domain/shops/shop.js';
import type { Lifetime } from '../runtime/lifetime.js';

type Served = LocalServer & { hasDemo: boolean; database: string };

/** Until someone has joined, each start makes a link by which the first owner does. */
async function linkToOpen({ url, admin_token }: Served): Promise<string[]> {
  const admin = createClient(() => ({ url, token: admin_token }));
  const { items, invitations } = await admin('listPeople', {});
  if (items.length > 0) return ['Open the console:', `  ${url}${CONSOLE.home}`];
  // The links of earlier starts may be in a log, and would still make an owner.
  for (const { id, shop, name } of invitations)
    if (shop === null && name === null) await admin('withdrawInvitation', { id });
  const link = await admin('invitePerson', { rights: 'owner' });
  return ['Open this link, and choose a password. It makes you the owner:', `  ${link.url}`];
}

/** Proposes the demo shop's first tickets and messages. Gives the report's id for as long as it awaits a decision. */
async function startTour({ url, shops }: Served): Promise<string | undefined> {
  const agent = createClient(() => ({ url, token: shops[TOUR_SHOP]?.agent_token ?? '' }));
  if ((await agent('listInvestigations', { limit: 1 })).total === 0)
    await agent('startSweep', { request_id: 'tour', chase: true });
  return (await agent('listInvestigations', { status: 'awaiting_approval' })).items[0]?.workflow_id;
}

/** A dozen lines at most, and the link to open comes last. */
export async function welcome(server: Served, dataDir: string, log: Lifetime['log']): Promise<string> {
  const { url, temporal_address, temporal_ui, shops, database } = server;
  const [tour, link] = await Promise.all([
    server.hasDemo && startTour(server).catch((err: unknown) => log.warn({ err }, 'The tour did not start')),
    linkToOpen(server).catch((error: unknown) => [messageOf(error)]),
  ]);
  return [
    'shipwatch is ready. Ctrl-C stops it.',
    '',
    `  API       ${url}  (reference: /docs, MCP: /mcp)`,
    `  Temporal  ${temporal_address}${temporal_ui ? `  (UI: ${temporal_ui})` : ''}`,
    `  Database  ${database}`,
    `  Data      ${dataDir}`,
    '',
    `For an agent's settings:  shipwatch mcp config claude-code --shop ${Object.keys(shops)[0] ?? 'ID'}`,
    ...(tour ? [`To answer the tour through Temporal:  shipwatch show ${tour} --signal`] : []),
    '',
    ...link,
  ].join('\n');
}
