import type { Generated } from 'kysely';
import type { Reason } from '../domain/common/reasons.js';
import type { ExportFormat } from '../domain/imports/export-format.js';
import type { LoggedCounts } from '../domain/imports/import-summary.js';
import type { RecordKind } from '../domain/imports/records.js';
import type { UploadChoices } from '../domain/imports/upload.js';
import type { Decision } from '../domain/investigations/decision.js';
import type { Status } from '../domain/investigations/status.js';
import type { SweepCounts, SweepStatus } from '../domain/investigations/sweep.js';
import type { CriteriaFacts, Focus } from '../domain/orders/criteria.js';
import type { Order } from '../domain/orders/order.js';
import type { CheckJob, CheckJobResult } from '../domain/page-checks/job.js';
import type { Verification } from '../domain/page-checks/verification.js';
import type { ItemFacts } from '../domain/reports/report.js';
import type { Role } from '../domain/shops/access.js';
import type { Rights } from '../domain/shops/people.js';
import type { Shop } from '../domain/shops/shop.js';
import type { DeliveryState } from '../domain/tickets/delivery.js';
import type { DeskTicket } from '../domain/tickets/desk-ticket.js';
import type { Cause, Outcome, TicketEvent } from '../domain/tickets/ticket.js';
import type { NotebookTables } from '../notebook/store/tables.js';
import type { Json } from './json.js';

export interface Tables extends NotebookTables {
  installation: {
    id: string;
    temporal_namespace: Json<{ name: string; id: string } | null>;
    has_demo: boolean;
    worker_seen_at: Date | null;
    browser_seen_at: Date | null;
    api_url: string | null;
  };
  shops: Shop;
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
  fulfillers: { shop_id: string; name: string };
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
    expires_at: Date;
  };
  upload_parts: { upload_id: string; place: number; sealed: Buffer };
  investigations: {
    workflow_id: string;
    shop_id: string;
    request_id: string;
    request_hash: string;
    auto_resume: boolean;
    status: Generated<Status>;
    criteria: Json<CriteriaFacts>;
    /** The report's orders, in its order. */
    order_ids: string[] | null;
    report: Json<ItemFacts[] | null>;
    report_digest: string | null;
    decision: Json<Decision | null>;
    approver_id: string | null;
    /** How often ticketing has begun, which tells one `blocked` from the next. */
    rounds: Generated<number>;
    reason: Json<Reason | null>;
    verification: Json<Verification | null>;
    sweep_id: string | null;
    pruned_at: Date | null;
    cancel_owed: Generated<boolean>;
    created_at: Generated<Date>;
    expires_at: Date | null;
  };
  tickets: {
    shop_id: string;
    order_id: string;
    ticket_id: string;
    workflow_id: string;
    approver: string;
    created_at: Generated<Date>;
    resolved_at: Date | null;
    desk: string;
    delivery: DeliveryState;
    /** Frozen at the first send, so that a repeat is the same request. */
    body: Json<DeskTicket | null>;
    external_id: string | null;
    url: string | null;
    lease_id: string | null;
    lease_until: Date | null;
    not_before: Date | null;
    first_sent_at: Date | null;
    /** When the last request for it ended, or must have timed out. */
    quiet_since: Date | null;
    last_reason: Reason | null;
    /** When to look for it again, while it is in doubt. Null once it waits for a person. */
    look_at: Date | null;
    owner: string | null;
    closed_at: Date | null;
    cause: Cause | null;
    raised_at: Date | null;
  };
  ticket_events: Omit<TicketEvent, 'at'> & {
    id: Generated<string>;
    shop_id: string;
    order_id: string;
    at: Generated<Date>;
  };
  outcomes: { workflow_id: string; order_id: string; outcome: Outcome; reason: Reason | null };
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
  schedules: Required<Focus> & { shop_id: string; name: string; cron: string; paused: boolean };
  sweeps: Required<Focus> & {
    sweep_id: string;
    shop_id: string;
    /** Null for a scheduled sweep. */
    request_id: string | null;
    status: Generated<SweepStatus>;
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
