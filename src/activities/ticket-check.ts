import { CONSOLE, TICKET_PAGE } from '../contract/console.js';
import type { DeskPage } from '../desks/desk.js';
import { ShipwatchError } from '../domain/common/errors.js';
import type { Failure } from '../domain/investigations/investigation.js';
import type { Status } from '../domain/investigations/status.js';
import type { TicketOutcome } from '../domain/tickets/ticket.js';
import { settingsOfShop } from '../settings/settings.js';
import { findHead, type InvestigationHead, move } from '../store/investigations.js';
import { outcomesOf } from '../store/outcomes.js';
import { callerByTokenId } from '../store/tokens.js';
import { cssEscape } from '../verify/addresses.js';
import type { CheckResult } from '../verify/checker.js';
import { sitesOf } from '../verify/registry.js';
import { Check, Site } from '../verify/settings.js';
import { consoleSessionOf, savedSessionOf, withScreenshot } from './browser-access.js';
import type { Dependencies, Key } from './dependencies.js';
import { withHeartbeat } from './heartbeat.js';

const CHECKABLE: readonly Status[] = ['ticketing', 'unverified', 'completed'];

const APPROVER_GONE =
  "The approver's token has been revoked, so the page cannot be opened as them. The tickets are on record: ask a person to look at the page. Do not write again.";

/** Our own ticket page, as the approver on record. What it must show comes from the store. */
async function checkConsole(
  dependencies: Dependencies,
  { shop_id, workflow_id, approver_token_id, decision }: InvestigationHead,
  tickets: TicketOutcome[],
  signal: AbortSignal,
): Promise<CheckResult> {
  const { origin } = new URL((await dependencies.links()).consoleUrl);
  const site = Site.parse({ origin, user: TICKET_PAGE.user, sign_in_path: CONSOLE.signIn });
  const check = Check.parse({
    site: 'console',
    path: CONSOLE.ticketsOf(shop_id, '{id}'),
    ready: TICKET_PAGE.ready,
    assert: tickets.map(({ order_id, ticket_id }) => ({
      selector: TICKET_PAGE.ticketOf(cssEscape(order_id)),
      equals: ticket_id,
    })),
  });
  const approver = { shop_id, token_id: approver_token_id, name: decision?.approver ?? '' };
  const caller = await consoleSessionOf(dependencies, origin, approver);
  return dependencies.checker.verify({ site, check, business_id: workflow_id }, { caller, signal });
}

/** A ticket's own page on its desk, in the approver's saved session. */
async function checkDeskPage(
  dependencies: Dependencies,
  { shop_id, approver_token_id }: InvestigationHead,
  { page, ticket_id }: { page: DeskPage; ticket_id: string },
  signal: AbortSignal,
): Promise<CheckResult> {
  const { desk } = settingsOfShop(dependencies.settings, shop_id);
  const named = 'site' in desk ? desk.site : undefined;
  const sites = [...sitesOf(dependencies.settings, shop_id)];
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
  const caller = await savedSessionOf(dependencies, {
    shop_id,
    token_id: approver_token_id ?? '',
    site: name,
  });
  return dependencies.checker.verify(
    { site: { sign_in_path: page.sign_in_path, ...site }, check, business_id: ticket_id },
    { caller, signal },
  );
}

/** The check follows each ticket to its desk's page, or to ours if it has none. Gives the first failure, or the last pass. */
async function checkPages(
  dependencies: Dependencies,
  head: InvestigationHead,
  tickets: TicketOutcome[],
  signal: AbortSignal,
): Promise<CheckResult> {
  const { kind } = settingsOfShop(dependencies.settings, head.shop_id).desk;
  const onDesk = tickets.flatMap(({ desk, external_id, ticket_id }) => {
    const page = desk === kind && external_id && dependencies.deskOf(head.shop_id).page?.(external_id);
    return page && ticket_id ? [{ page, ticket_id }] : [];
  });
  const ours = tickets.filter((ticket) => !onDesk.some(({ ticket_id }) => ticket_id === ticket.ticket_id));
  const looks = [
    ...(ours.length > 0 ? [() => checkConsole(dependencies, head, ours, signal)] : []),
    ...onDesk.map((ticket) => () => checkDeskPage(dependencies, head, ticket, signal)),
  ];
  for (const look of looks) {
    const checked = await look();
    if (!checked.verification.passed || look === looks.at(-1)) return checked;
  }
  throw new ShipwatchError('WRONG_STATUS', 'There is no ticket to look for.');
}

/** Looks at the page that the approver would look at, and records the verdict. It never writes a ticket. */
export async function checkTickets(dependencies: Dependencies, key: Key): Promise<Status> {
  const { db } = dependencies;
  const head = await findHead(db, key);
  if (!head || !CHECKABLE.includes(head.status)) return head?.status ?? 'failed';
  const tickets = (await outcomesOf(db, key, head.order_ids ?? [])).filter(
    ({ ticket_id }) => ticket_id !== null,
  );
  const checked = await withHeartbeat((signal) => checkPages(dependencies, head, tickets, signal));
  const verification = await withScreenshot(dependencies, key.shop_id, checked);
  if (
    !verification.passed &&
    head.approver_token_id &&
    !(await callerByTokenId(db, head.approver_token_id))
  ) {
    verification.advice = APPROVER_GONE;
  }
  const { status } = await move(db, key, {
    from: CHECKABLE,
    to: verification.passed ? 'completed' : 'unverified',
    set: { verification: JSON.stringify(verification), error: null },
    detail: `page check: ${verification.failure_class ?? 'passed'}`,
  });
  return status;
}

/** "Could not look" is no verdict, so it leaves a completed investigation completed. */
export async function recordNoLook({ db }: Dependencies, key: Key, failure: Failure): Promise<Status> {
  const set = { error: JSON.stringify(failure) };
  return (
    await move(db, key, { from: ['ticketing', 'unverified'], to: 'unverified', set, detail: failure.detail })
  ).status;
}
