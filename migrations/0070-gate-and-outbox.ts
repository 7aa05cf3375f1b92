const TWINS = [
  ['shops', 'sync_error'],
  ['outcomes', 'detail'],
  ['tickets', 'last_error'],
  ['sweeps', 'error'],
  ['investigations', 'error'],
];

const OUTBOX_COLUMNS =
  'body, lease_id, lease_until, not_before, first_sent_at, quiet_since, last_reason, look_at';

export default `
-- These columns held each reason a second time, as a sentence.
${TWINS.map(
  ([table, column]) => `drop function keep_${table}_in_step cascade; alter table ${table} drop ${column};`,
).join('\n')}
drop function read_sync_error cascade;
drop function reason_of;

-- A proposal is anything that waits for a person's approval. Its items are orders, or messages.
alter table investigations rename to proposals;
alter table proposals rename order_ids to item_ids;
alter table proposals rename report_digest to digest;
alter table proposals
  add kind text not null default 'investigation' check (kind in ('investigation', 'chase')),
  add give_up_at timestamptz;
update proposals
  set decision = (decision::jsonb - 'order_ids' || jsonb_build_object('item_ids', decision->'order_ids'))::json
  where decision is not null;
update proposals set expires_at = date_trunc('second', now()) + interval '72 hours' where status = 'blocked';
update proposals set give_up_at = date_trunc('second', now()) + interval '10 minutes' where status = 'ticketing';

alter table outcomes rename order_id to item_id;
alter table outcomes
  drop constraint outcomes_outcome_check,
  add check (outcome in ('created', 'existing', 'to_copy', 'skipped_changed', 'not_approved', 'unknown', 'failed'));

-- This key is what lets an item be sent at most once.
create table outbox (
  shop_id text collate "C" not null,
  kind text not null,
  item_id text collate "C" not null,
  workflow_id text collate "C" not null references proposals,
  channel text not null default 'builtin',
  state text not null check (state in ('pending', 'unknown', 'confirmed')),
  body json,
  lease_id text,
  lease_until timestamptz,
  not_before timestamptz,
  first_sent_at timestamptz,
  quiet_since timestamptz,
  last_reason jsonb,
  look_at timestamptz,
  primary key (shop_id, kind, item_id)
);
create index outbox_unconfirmed on outbox (shop_id, kind) where state <> 'confirmed';
insert into outbox (shop_id, kind, item_id, workflow_id, channel, state, ${OUTBOX_COLUMNS})
  select shop_id, 'investigation', order_id, workflow_id, desk, delivery, ${OUTBOX_COLUMNS} from tickets;
update outbox set body = null where state = 'confirmed';

delete from tickets where delivery <> 'confirmed';
alter table tickets
  drop delivery, ${OUTBOX_COLUMNS.replace(/\w+/g, 'drop $&')},
  add resolution text check (resolution in ('shipped', 'cancelled', 'absent')),
  add late_again_at timestamptz,
  add raised_for text,
  add notice_owed boolean not null default false;
update tickets set raised_for = 'still_late' where raised_at is not null;
update tickets set resolution = case when status in ('shipped', 'cancelled') then status else 'absent' end
  from orders where (orders.shop_id, orders.order_id) = (tickets.shop_id, tickets.order_id) and resolved_at is not null;
alter table ticket_events
  drop constraint ticket_events_kind_check,
  add check (kind in ('assigned', 'noted', 'closed', 'reopened', 'raised', 'late_again')),
  add raised_for text,
  add by_agent boolean not null default false;

-- Each row asks that a shop's tickets be looked at again. It has no key, so that no writer waits for another.
create table follow_up_requests (shop_id text collate "C" not null);

alter table installation
  add supervisor_id text,
  add supervisor_until timestamptz,
  -- The workflows' steps have changed, so those that are running must be started again from their rows.
  add restart_workflows boolean not null default false;
update installation set restart_workflows = exists (select from shops);
`;
