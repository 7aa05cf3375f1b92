import { CONSOLE, TICKET_PAGE } from '../../contract/console.js';
import type { DeskPage } from '../../desks/desk.js';
import type { DeskSettings } from '../../desks/settings.js';
import { type Reason, ReasonError } from '../../domain/common/reasons.js';
import type { ProposalKey } from '../../domain/proposals/gate.js';
import type { Status } from '../../domain/proposals/status.js';
import { connectionsOf } from '../../settings/connections.js';
import { findProposal, move, type Proposal } from '../../store/proposals/proposals.js';
import { getShop } from '../../store/shops/shops.js';
import type { StoredOutcome } from '../../store/tickets/tickets.js';
import { ticketOutcomes } from '../../store/tickets/tickets.js';
import { cssEscape } from '../../verify/addresses.js';
import type { CheckResult } from '../../verify/checker.js';
import { sitesForShop } from '../../verify/registry.js';
import { Check } from '../../verify/settings.js';
import { Ignorable, Site } from '../../verify/site.js';
import type { Dependencies } from '../dependencies.js';
import { type Work, withHeartbeat } from '../heartbeat.js';
import { consoleSessionOf, savedSessionOf, withScreenshot } from '../page-checks/browser-access.js';

const CHECKABLE: readonly Status[] = ['ticketing', 'unverified', 'completed'];

/** The approver in whose name the pages are opened. */
export interface Viewer {
  shop_id: string;
  member_id: string | null;
  name: string;
}

/** Our own ticket page, as an approver. What it must show comes from the store. */
async function checkConsole(
  dependencies: Dependencies,
  viewer: Viewer,
  workflow_id: string,
  tickets: StoredOutcome[],
  signal: AbortSignal,
): Promise<CheckResult> {
  const { origin } = new URL((await dependencies.links()).consoleUrl);
  const site = Site.parse({ origin, user: TICKET_PAGE.user, sign_in_path: CONSOLE.signIn });
  const check = Check.parse({
    site: 'console',
    path: CONSOLE.ticketsOf(viewer.shop_id, '{id}'),
    ready: TICKET_PAGE.ready,
    assert: tickets.map(({ order_id, ticket_id }) => ({
      selector: TICKET_PAGE.ticketOf(cssEscape(order_id)),
      equals: ticket_id,
    })),
  });
  const caller = await consoleSessionOf(dependencies, origin, viewer);
  return dependencies.checker.verify({ site, check, business_id: workflow_id }, { caller, signal });
}

/** A ticket's own page on its desk, in the approver's saved session. */
async function checkDeskPage(
  dependencies: Dependencies,
  { shop_id, member_id }: Viewer,
  { desk, page, ticket_id }: { desk: DeskSettings; page: DeskPage; ticket_id: string },
  signal: AbortSignal,
): Promise<CheckResult> {
  const named = 'site' in desk ? desk.site : undefined;
  const sites = [...sitesForShop(dependencies.settings, shop_id)];
  // With no such site there is no saved sign-in either, and the check fails as `session`.
  const [name, site] = sites.find(([each, { origin }]) =>
    named ? each === named : origin === page.origin,
  ) ?? [desk.kind, Site.parse({ origin: page.origin })];
  const check = Check.parse({
    site: name,
    path: page.path,
    ready: page.ready,
    assert: [{ selector: page.subject_selector, contains: '{id}' }],
  });
  const caller = await savedSessionOf(dependencies, { shop_id, member_id: member_id ?? '', site: name });
  // A ticket's own id in its subject is proof enough, whatever else the desk's page wanted.
  return dependencies.checker.verify(
    {
      site: { sign_in_path: page.sign_in_path, ...site, ignore: Ignorable.options },
      check,
      business_id: ticket_id,
    },
    { caller, signal },
  );
}

/** Checks each ticket on its desk's page, or on ours if it has none. Gives the first failure, or the last pass. */
async function checkPages(
  dependencies: Dependencies,
  viewer: Viewer,
  proposal: Proposal,
  { signal, progressed }: Work,
): Promise<CheckResult> {
  const shop = await getShop(dependencies.db, proposal.shop_id);
  const { settings, stored } = connectionsOf(dependencies.settings, shop).desk;
  const origins = [...sitesForShop(dependencies.settings, shop.id)].map(([, { origin }]) => origin);
  const ours: StoredOutcome[] = [];
  let checked: CheckResult | undefined;
  for (const ticket of await ticketOutcomes(dependencies.db, proposal)) {
    const { desk, external_id, ticket_id } = ticket;
    if (!ticket_id) continue;
    const page = desk === settings.kind && external_id && dependencies.deskOf(shop).page?.(external_id);
    // The browser has no fence, so it opens a desk that was typed in only if the operator has that site.
    if (page && (!stored || origins.includes(page.origin)))
      checked = await checkDeskPage(dependencies, viewer, { desk: settings, page, ticket_id }, signal);
    else ours.push(ticket);
    if (checked?.verification.passed === false) return checked;
    progressed();
  }
  return checked && ours.length === 0
    ? checked
    : checkConsole(dependencies, viewer, proposal.workflow_id, ours, signal);
}

/** Opens the pages as `asker`, or else as the approver on record, and records the verdict. It never writes a ticket. */
export async function checkTickets(
  dependencies: Dependencies,
  key: ProposalKey,
  asker?: Viewer,
): Promise<Status> {
  const { db } = dependencies;
  const proposal = await findProposal(db, key);
  if (!proposal || !CHECKABLE.includes(proposal.status)) return proposal?.status ?? 'failed';
  const viewer = asker ?? {
    ...key,
    member_id: proposal.approver_id,
    name: proposal.decision?.approver ?? '',
  };
  const checked = await withHeartbeat((work) => checkPages(dependencies, viewer, proposal, work));
  const { passed, failure_class } = checked.verification;
  // A page that cannot be opened says nothing against an earlier pass.
  if (failure_class === 'session' && proposal.status === 'completed')
    throw new ReasonError('COULD_NOT_LOOK', { code: 'no_sign_in' });

  const use = { for_people: true, subject: key.workflow_id };
  // The advice follows from the class, and is put into words as it is read.
  const verification = { ...(await withScreenshot(dependencies, key.shop_id, checked, use)), advice: null };
  const { status } = await move(db, key, {
    from: CHECKABLE,
    to: passed ? 'completed' : 'unverified',
    set: { verification: JSON.stringify(verification), reason: null },
    reason: { code: 'page_check', failure_class },
  });
  return status;
}

/** "Could not look" is no verdict, so it leaves a completed investigation completed. */
export async function recordNoLook({ db }: Dependencies, key: ProposalKey, reason: Reason): Promise<Status> {
  const set = { reason: JSON.stringify(reason) };
  return (await move(db, key, { from: ['ticketing', 'unverified'], to: 'unverified', set, reason })).status;
}
