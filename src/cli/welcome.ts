import { createClient } from '../client/client.js';
import { CONSOLE } from '../contract/console.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { shellWord } from '../domain/common/text.js';
import { OPEN } from '../domain/proposals/status.js';
import type { LocalServer } from '../domain/shops/access.js';
import type { Environment } from '../runtime/environment.js';
import type { Lifetime } from '../runtime/lifetime.js';
import { CLI_PATH } from '../runtime/package.js';
import { mcpLaunch } from './mcp.js';
import { print } from './output.js';
import { renderInvestigation, renderOutcomes, renderSignal } from './render.js';

export function welcome(
  { url, temporal_address, temporal_ui, shops, database }: LocalServer & { database: string },
  environment: Environment,
): string {
  const [shop] = Object.keys(shops);
  const settings = { mcpServers: { shipwatch: mcpLaunch(environment, shop) } };
  return [
    'shipwatch is ready. Ctrl-C stops it.',
    '',
    `  Console   ${url}${CONSOLE.home}  (\`shipwatch console${shop ? ` --shop ${shop}` : ''}\` prints a sign-in link)`,
    `  API       ${url}  (reference: ${url}/docs)`,
    `  MCP       ${url}/mcp`,
    `  Temporal  ${temporal_address}${temporal_ui ? `  (UI: ${temporal_ui})` : ''}`,
    `  Database  ${database}`,
    `  Data      ${environment.dataDir}  (tokens: local.json)`,
    '',
    `MCP settings for an agent${shop ? ` of shop ${shop}` : ''}:`,
    JSON.stringify(settings, null, 2),
  ].join('\n');
}

/** Until someone has joined, each start makes a link by which the first owner does. */
export async function ownerInvitation({ url, admin_token }: LocalServer): Promise<string | undefined> {
  const admin = createClient(() => ({ url, token: admin_token }));
  const { items, invitations } = await admin('listPeople', {});
  if (items.length > 0) return undefined;
  // The links of earlier starts may be in a log, and would still make an owner.
  for (const { id, shop, name } of invitations)
    if (shop === null && name === null) await admin('withdrawInvitation', { id });
  const link = await admin('invitePerson', { rights: 'owner' });
  return `\nTo run it from a browser, open this link and choose a password. It makes you the owner:\n  ${link.url}`;
}

/** Starts the demo's first investigation, or finds it again, and prints its progress until it closes. */
export function followTour({ url, shops }: LocalServer, { dataDir }: Environment, lifetime: Lifetime): void {
  const agent = createClient(() => ({ url, token: shops.tour?.agent_token ?? '' }));
  const approver = createClient(() => ({ url, token: shops.tour?.approver_token ?? '' }));
  let stage: 'starting' | 'waiting' | 'over' = 'starting';

  lifetime.every(500, 'follow the tour', async () => {
    if (stage === 'over') return;
    const tour = await agent('startInvestigation', { request_id: 'tour', auto_resume: true }).catch(
      (error: unknown) => {
        if (error instanceof ShipwatchError && !error.retryable) stage = 'over';
        throw error;
      },
    );
    const { workflow_id, status } = tour;
    if (stage === 'starting' && status === 'awaiting_approval') {
      const approve = [process.execPath, CLI_PATH, 'approve', workflow_id, '--data-dir', dataDir]
        .map(shellWord)
        .join(' ');
      const signal = await approver('prepareSignal', { workflow_id });
      const link = await approver('createConsoleLink', {});
      print(
        `\nA tour: an agent has just investigated the demo shop "tour".\n\n${await renderInvestigation(agent, tour)}`,
      );
      print(
        `\nApprove it in any one of these ways, and the tickets appear here.\n\nIn the console:\n  ${link.url}&next=${new URL(tour.console_url).pathname}\n\nOn the command line:\n  ${approve}\n\n${renderSignal(signal, 'approve')}`,
      );
      stage = 'waiting';
    } else if (!OPEN.includes(status)) {
      if (stage === 'waiting') print(`\nThe tour is over: ${renderOutcomes(tour)}`);
      stage = 'over';
    }
  });
}
