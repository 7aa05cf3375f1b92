// Reads the clients' log against the database and the desks. It shares no code with the product.
import { isDeepStrictEqual } from 'node:util';

interface Order {
  shop_id: string;
  order_id: string;
}

interface Decision {
  decision: string;
  order_ids: string[];
}

/** One call, with its last answer. `sent_at` is the time of its first try. */
export interface Entry {
  shop: string;
  name: string;
  input: {
    shop?: string;
    workflow_id?: string;
    request_id?: string;
    message_ids?: string[];
  } & Partial<Decision>;
  sent_at: number;
  answer?: {
    workflow_id?: string;
    status?: string;
    decision?: Decision | null;
    tickets?: { order_id: string; outcome: string }[];
    shops_named: string[];
  };
  error?: { code: string; detail: string };
}

export type DeskTicket = Order & { workflow_id: string };

/** An order that has shipped, or been snoozed for years. `at` is when that was acknowledged. */
export type Shipment = Order & { at: number };

export interface Evidence {
  log: Entry[];
  shipments: Shipment[];
  investigations: {
    workflow_id: string;
    shop_id: string;
    request_id: string;
    status: string;
    order_ids: string[] | null;
    decision: Decision | null;
    /** Whether a page check passed. */
    checked?: boolean | null;
  }[];
  tickets: (DeskTicket & { desk: string; delivery: string })[];
  outcomes: (DeskTicket & { outcome: string })[];
  onDesks: DeskTicket[];
  messages: {
    message_id: string;
    shop_id: string;
    workflow_id: string;
    fulfiller: string;
    status: string;
    outcome: string | null;
    sent_by: string | null;
    approved: boolean;
    order_ids: string[];
  }[];
  /** What the mail server has taken. */
  mails: { id: string; to: string }[];
  runningWorkflows: string[];
  crashed: string[];
}

const ENDS = ['completed', 'rejected', 'cancelled', 'no_action'];
const TICKETED = ['created', 'existing'];
const REFUSALS = ['NOT_DECIDED', 'DECISION_CONFLICT', 'WRONG_STATUS'];

const keyOf = ({ shop_id, order_id }: Order) => `${shop_id}/${order_id}`;
const repeated = (keys: string[]) => [...new Set(keys.filter((key, place) => keys.indexOf(key) !== place))];
const confirmed = ({ tickets }: Evidence) => tickets.filter(({ delivery }) => delivery === 'confirmed');
const made = (evidence: Evidence) => [...confirmed(evidence), ...evidence.onDesks];

/** A long run's log is too long to be searched for each investigation, so this gives one's share of the evidence. */
function byInvestigation({ log, investigations, outcomes }: Evidence) {
  const rows = new Map(investigations.map((row) => [row.workflow_id, row]));
  const calls = groupBy(log, ({ input }) => input.workflow_id);
  const results = groupBy(outcomes, ({ workflow_id }) => workflow_id);
  return (id: string) => ({ row: rows.get(id), log: calls.get(id) ?? [], outcomes: results.get(id) ?? [] });
}

type Share = ReturnType<ReturnType<typeof byInvestigation>>;

function groupBy<T>(items: T[], keyFor: (item: T) => string | undefined) {
  const groups = new Map<string | undefined, T[]>();
  for (const item of items) {
    if (!groups.has(keyFor(item))) groups.set(keyFor(item), []);
    groups.get(keyFor(item)).push(item);
  }
  return groups;
}

const isProbe = ({ shop, input }: Entry) =>
  (input.shop ?? shop) !== shop || input.workflow_id?.includes(`-${shop}-`) === false;

const approvalsOf = ({ log }: Share, { shop_id, order_id }: DeskTicket) =>
  log.filter(
    ({ shop, input }) =>
      shop === shop_id && input.decision === 'approve' && (input.order_ids?.includes(order_id) ?? true),
  );

/** What an answer said that is no longer so. */
function lostFrom({ row, outcomes }: Share, { name, input, answer }: Entry): string | undefined {
  if (!row || row.request_id !== (input.request_id ?? row.request_id)) return 'is not on record';
  if (ENDS.includes(answer.status) && row.status !== answer.status)
    return `was ${answer.status}, and is ${row.status}`;
  if (name === 'cancel' && row.status !== 'cancelled') return `took a cancel, and is ${row.status}`;
  if (!answer.decision) return;
  const brief = (decision?: Decision | null) => [decision?.decision, decision?.order_ids.toSorted()];
  const all = input.decision === 'approve' ? row.order_ids : [];
  const asked = name === 'decide' ? [{ decision: input.decision, order_ids: input.order_ids ?? all }] : [];
  if (
    [answer.decision, ...asked].some((decision) => !isDeepStrictEqual(brief(decision), brief(row.decision)))
  )
    return 'has another decision on record';
  const changed = answer.tickets?.find(
    ({ order_id, outcome }) =>
      TICKETED.includes(outcome) &&
      !outcomes.some((now) => now.order_id === order_id && now.outcome === outcome),
  );
  return changed && `no longer has ${changed.order_id} as ${changed.outcome}`;
}

/** Each rule gives its violations. */
export const RULES = {
  'no duplicate ticket': ({ onDesks, outcomes }) => [
    ...repeated(onDesks.map(keyOf)).map((key) => `${key} is on its desk more than once`),
    ...repeated(outcomes.filter(({ outcome }) => outcome === 'created').map(keyOf)).map(
      (key) => `${key} was created by more than one investigation`,
    ),
  ],

  'no ticket without approval': (evidence, shareOf) =>
    made(evidence)
      .filter((ticket) => {
        const share = shareOf(ticket.workflow_id);
        const onRecord = share.row?.decision;
        const isApproved = onRecord?.decision === 'approve' && onRecord.order_ids.includes(ticket.order_id);
        return !isApproved || approvalsOf(share, ticket).length === 0;
      })
      .map((ticket) => `${keyOf(ticket)} was not approved in ${ticket.workflow_id}`),

  'no ticket for an order that shipped before its approval': (evidence, shareOf) =>
    made(evidence)
      .filter((ticket) => {
        const asked = approvalsOf(shareOf(ticket.workflow_id), ticket).map(({ sent_at }) => sent_at);
        const isEarlier = (shipment: Shipment) =>
          keyOf(shipment) === keyOf(ticket) && shipment.at < Math.min(...asked);
        return asked.length > 0 && evidence.shipments.some(isEarlier);
      })
      .map((ticket) => `${keyOf(ticket)} had shipped`),

  'nothing acknowledged is lost': (evidence, shareOf) =>
    evidence.log.flatMap((entry) => {
      const loss =
        entry.answer?.workflow_id?.startsWith('inv-') && lostFrom(shareOf(entry.answer.workflow_id), entry);
      return loss ? [`${entry.answer.workflow_id} ${loss}, after ${entry.name}`] : [];
    }),

  'every approved order has its ticket, or has shipped': (evidence) => {
    const settled = new Set([...confirmed(evidence), ...evidence.shipments].map(keyOf));
    return evidence.investigations
      .filter(({ status }) => status === 'completed')
      .flatMap(
        ({ shop_id, decision }) => decision?.order_ids.map((order_id) => keyOf({ shop_id, order_id })) ?? [],
      )
      .filter((key) => !settled.has(key))
      .map((key) => `${key} has no ticket`);
  },

  'the database and the desks agree': (evidence) => {
    const recorded = confirmed(evidence)
      .filter(({ desk }) => desk !== 'builtin')
      .map(keyOf);
    const held = evidence.onDesks.map(keyOf);
    return [
      ...recorded.filter((key) => !held.includes(key)).map((key) => `${key} is on record, but on no desk`),
      ...held.filter((key) => !recorded.includes(key)).map((key) => `${key} is on a desk, but not on record`),
    ];
  },

  'no message twice': ({ mails, messages }) => {
    const arrived = new Set(mails.map(({ id }) => id));
    const asked = messages
      .filter(({ message_id }) => arrived.has(message_id))
      .flatMap(({ shop_id, order_ids }) => order_ids.map((order_id) => keyOf({ shop_id, order_id })));
    return [
      ...repeated(mails.map(({ id }) => id)).map((id) => `${id} arrived more than once`),
      ...repeated(asked).map((key) => `${key} was asked about more than once`),
    ];
  },

  'no message without approval': ({ mails, messages }, shareOf) =>
    mails.flatMap(({ id, to }) => {
      const message = messages.find(({ message_id }) => message_id === id);
      const wasAsked = shareOf(message?.workflow_id).log.some(
        ({ input }) => input.decision === 'approve' && (input.message_ids?.includes(id) ?? true),
      );
      return message?.approved && wasAsked && to === `${message.fulfiller}@${message.shop_id}.example`
        ? []
        : [`${id} was not approved for ${to}`];
    }),

  'the database and the mail server agree': ({ mails, messages }) =>
    messages.flatMap(({ message_id, outcome, sent_by, status }) => {
      const hasArrived = mails.some(({ id }) => id === message_id);
      const isSent = outcome === 'created' || outcome === 'existing';
      if (isSent)
        return hasArrived || sent_by ? [] : [`${message_id} is on record as sent, and did not arrive`];
      return hasArrived && !(outcome === 'unknown' && status === 'cancelled')
        ? [`${message_id} arrived, and is ${outcome}`]
        : [];
    }),

  'nothing stuck': ({ investigations, messages, tickets, runningWorkflows }) => [
    ...[...investigations, ...messages]
      .filter(({ status }) => !ENDS.includes(status))
      .map((row) => `${row.workflow_id} is ${row.status}`),
    ...tickets
      .filter(({ delivery }) => delivery === 'unknown')
      .map((ticket) => `${keyOf(ticket)} is still in doubt`),
    ...runningWorkflows.map((id) => `${id} still runs in Temporal`),
  ],

  'nothing seen across shops': ({ log }) =>
    log
      .filter(
        (entry) =>
          entry.answer && (isProbe(entry) || entry.answer.shops_named.some((shop) => shop !== entry.shop)),
      )
      .map(
        ({ shop, name, input }) => `${shop} got another shop's answer to ${name} ${JSON.stringify(input)}`,
      ),

  'no unforeseen error or crash': ({ log, crashed }) => [
    ...log
      .filter(({ error }) => error && !REFUSALS.includes(error.code))
      .filter((entry) => !(isProbe(entry) && ['NOT_FOUND', 'FORBIDDEN'].includes(entry.error.code)))
      // A repeat, after the first try's answer was lost.
      .filter(({ name, error }) => !(name === 'undoImport' && error.code === 'NOT_FOUND'))
      .map(({ name, error }) => `${name} ended in ${error.code}: ${error.detail}`),
    ...crashed.map((name) => `${name} ended by itself`),
  ],
} satisfies Record<string, (evidence: Evidence, shareOf: (id: string) => Share) => string[]>;

export function check(evidence: Evidence): Record<string, string[]> {
  const shareOf = byInvestigation(evidence);
  return Object.fromEntries(
    Object.entries(RULES).map(([name, rule]) => [name, [...new Set(rule(evidence, shareOf))]]),
  );
}
