import type { ColumnType, Generated } from 'kysely';
import type { Answer } from '../domain/chases/answer.js';
import type { ChaseScope } from '../domain/chases/asking.js';
import type { NotAsked } from '../domain/chases/chase.js';
import type { AskedOrder, MessageHeading } from '../domain/chases/message.js';
import type { Reason } from '../domain/common/reasons.js';
import type { Language } from '../domain/common/text.js';
import type { ExportFormat } from '../domain/imports/export-format.js';
import type { LoggedCounts } from '../domain/imports/import-summary.js';
import type { RecordKind } from '../domain/imports/records.js';
import type { Upload, UploadChoices } from '../domain/imports/upload.js';
import type { SweepCounts, SweepStatus } from '../domain/investigations/sweep.js';
import type { CriteriaFacts, Focus } from '../domain/orders/criteria.js';
import type { Order } from '../domain/orders/order.js';
import type { CheckJob, CheckJobResult } from '../domain/page-checks/job.js';
import type { Verification } from '../domain/page-checks/verification.js';
import type { Decision } from '../domain/proposals/decision.js';
import type { DeliveryState } from '../domain/proposals/doubt.js';
import type { ItemOutcome, ProposalKind } from '../domain/proposals/gate.js';
import type { Status } from '../domain/proposals/status.js';
import type { ItemFacts } from '../domain/reports/report.js';
import type { Role } from '../domain/shops/access.js';
import type { Rights } from '../domain/shops/people.js';
import type { Shop } from '../domain/shops/shop.js';
import type { Cause, RaisedFor, Ticket, TicketEvent } from '../domain/tickets/ticket.js';

import type { Json } from './json.js';

export interface Tables {
  installation: {
    id: string;
    temporal_namespace: Json<{ name: string; id: string } | null>;
    has_demo: boolean;
    worker_seen_at: Date | null;
    browser_seen_at: Date | null;
    api_url: string | null;
    supervisor_id: string | null;
    supervisor_until: Date | null;
    restart_workflows: boolean;
  };
  shops: Omit<Shop, 'connections'> & { connections: ColumnType<Shop['connections'], never, never> };
  connection_tests: {
    shop_id: string;
    name: string;
    digest: string;
    tested_at: Date;
    remarks: Json<string[]>;
    reason: Reason | null;
  };
  /** Someone with a role in a shop: a person, or the holder of a token. */
  members: {
    id: string;
    person_id: string | null;
    shop_id: string | null;
    role: Role;
    name: string;
    created_at: Generated<Date>;
    revoked_at: Date | null;
    also_approver: Generated<boolean>;
    made_by: string | null;
    /** Kept in the data folder, for the commands that run on the server's machine. */
    is_local: Generated<boolean>;
  };
  tokens: { hash: string; member_id: string };
  /** The login and the password are cleared once the person has left every shop. */
  people: { id: string; login: string | null; password_hash: string | null };
  invitations: {
    id: string;
    hash: string;
    shop_id: string | null;
    rights: Rights;
    name: string | null;
    /** The member whose password it resets. */
    person_id: string | null;
    invited_by: string;
    expires_at: Date;
  };
  orders: Order;
  fulfillers: { shop_id: string; name: string; email: string | null; language: Language | null };
  order_lines: {
    shop_id: string;
    order_id: string;
    sku: string;
    quantity: number;
    name: string | null;
    fulfiller: string | null;
    ship_by: Date | null;
  };
  stock: { shop_id: string; sku: string; available: number; net_of_orders: boolean; counted_at: Date };
  fulfilment_events: {
    shop_id: string;
    order_id: string;
    type: string;
    at: Date;
    note: string | null;
    live: boolean;
  };
  mappings: { shop_id: string; name: string; format: Json<ExportFormat> };
  imports: {
    id: Generated<string>;
    shop_id: string;
    kind: RecordKind;
    digest: string;
    format: Json<ExportFormat>;
    exported_at: Date;
    loaded_at: Generated<Date>;
    /** Null once it can no longer be undone. */
    shop_before: unknown;
    file_name: string | null;
    counts: Json<LoggedCounts | null>;
    applied: Generated<boolean>;
    dated_by_event: boolean;
    /** The first import of those that were dropped together. Null in that one itself. */
    first_of_drop: string | null;
    open_list: string | null;
    undone_at: Date | null;
  };
  uploads: {
    id: string;
    shop_id: string;
    member_id: string;
    file_name: string;
    choices: Json<UploadChoices>;
    is_whole: boolean;
    drop_id: string;
    place: Generated<string>;
    ended: Upload['ended'];
    expires_at: Date;
  };
  upload_parts: { upload_id: string; place: number; sealed: Buffer };
  proposals: {
    workflow_id: string;
    kind: Generated<ProposalKind>;
    shop_id: string;
    request_id: string;
    request_hash: string;
    auto_resume: boolean;
    status: Generated<Status>;
    criteria: Json<CriteriaFacts>;
    /** The report's orders or the chase's messages, in their order. */
    item_ids: string[] | null;
    report: Json<ItemFacts[] | null>;
    digest: string | null;
    decision: Json<Decision | null>;
    approver_id: string | null;
    /** How often sending has begun, which tells one `blocked` from the next. */
    rounds: Generated<number>;
    reason: Json<Reason | null>;
    verification: Json<Verification | null>;
    sweep_id: string | null;
    pruned_at: Date | null;
    cancel_owed: Generated<boolean>;
    result_told_by: string | null;
    created_at: Generated<Date>;
    expires_at: Date | null;
    give_up_at: Date | null;
  };
  outbox: {
    shop_id: string;
    kind: ProposalKind;
    item_id: string;
    /** The proposal that sent it, or that first wanted it. */
    workflow_id: string;
    channel: string;
    /** Which desk of that kind. */
    destination: string | null;
    state: DeliveryState;
    /** Frozen at the first send, so that a repeat is the same request. Dropped once it is confirmed. */
    body: Json<unknown>;
    lease_id: string | null;
    lease_until: Date | null;
    not_before: Date | null;
    first_sent_at: Date | null;
    /** When the last request for it ended, or must have timed out. */
    quiet_since: Date | null;
    last_reason: Reason | null;
    /** When to look for it again, while it is in doubt. Null once it waits for a person. */
    look_at: Date | null;
  };
  /** Only those that their desk has confirmed. */
  tickets: {
    shop_id: string;
    order_id: string;
    ticket_id: string;
    workflow_id: string;
    approver: string;
    created_at: Generated<Date>;
    resolved_at: Date | null;
    resolution: Ticket['resolution'];
    desk: string;
    external_id: string | null;
    url: string | null;
    owner: string | null;
    closed_at: Date | null;
    cause: Cause | null;
    raised_at: Date | null;
    raised_for: RaisedFor | null;
    /** Set from when its order came back as unshipped until it is raised for that. */
    late_again_at: Date | null;
    /** It has been raised, and the team has not been told yet. */
    notice_owed: boolean;
  };
  customers_told: { shop_id: string; order_id: string; told_at: Date; told_by: string };
  follow_up_requests: { shop_id: string };
  chases: ChaseScope & { workflow_id: string; left_out: NotAsked | null };
  messages: {
    message_id: string;
    shop_id: string;
    workflow_id: string;
    fulfiller: string;
    heading: MessageHeading;
    released_at: Date | null;
    sent_to: string | null;
    sent_at: Date | null;
    sent_by: string | null;
    link_expires_at: Date | null;
  };
  message_orders: AskedOrder & { message_id: string; shop_id: string; is_dropped: boolean };
  answers: Omit<Answer, 'by' | 'via' | 'at'> & {
    id: Generated<string>;
    shop_id: string;
    order_id: string;
    promised_by: Date | null;
    recorded_by: string | null;
    at: Generated<Date>;
  };
  ticket_events: Omit<TicketEvent, 'at'> & {
    id: Generated<string>;
    shop_id: string;
    order_id: string;
    at: Generated<Date>;
  };
  outcomes: { workflow_id: string; item_id: string; outcome: ItemOutcome; reason: Reason | null };
  screenshots: {
    id: string;
    shop_id: string;
    png: Buffer;
    for_people: boolean;
    subject: string | null;
    created_at: Generated<Date>;
  };
  looks: {
    id: string;
    shop_id: string;
    member_id: string;
    request: Json<CheckJob>;
    answer: Json<CheckJobResult | null>;
    created_at: Generated<Date>;
  };
  site_sessions: {
    shop_id: string;
    member_id: string;
    site: string;
    sealed_state: Buffer;
    user_name: string | null;
    saved_at: Date;
  };
  form_outcomes: { id: string; sender: string; sealed: Buffer; created_at: Generated<Date> };
  console_sessions: {
    hash: string;
    /** A link signs in once. A check's session is read-only. */
    kind: 'link' | 'person' | 'check';
    member_id: string | null;
    shop_id: string | null;
    name: string;
    role: Role;
    expires_at: Date;
  };
  syncs: { shop_id: string; since: Date | null; started_at: Date | null; cursor: string | null };
  schedules: Required<Focus> & {
    shop_id: string;
    name: string;
    cron: string;
    paused: boolean;
    chase: boolean;
  };
  sweeps: Required<Focus> & {
    sweep_id: string;
    shop_id: string;
    /** Null for a scheduled sweep. */
    request_id: string | null;
    status: Generated<SweepStatus>;
    chase: boolean;
    counts: Json<SweepCounts | null>;
    reason: Json<Reason | null>;
    created_at: Generated<Date>;
  };
  audit_log: {
    id: Generated<string>;
    at: Generated<Date>;
    shop_id: string | null;
    workflow_id: string | null;
    actor: string;
    action: string;
    reason: Reason | null;
    /** Data that needs no wording, such as an id or a person's note. */
    detail: string | null;
    signal_id: string | null;
  };
}
