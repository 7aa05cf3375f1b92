// Ids use the "C" collation, so that they sort the same way on every server.
export default `
create table installation (
  only_row boolean primary key default true check (only_row),
  id text not null default left(replace(gen_random_uuid()::text, '-', ''), 12),
  temporal_namespace json,
  has_demo boolean not null default false,
  worker_seen_at timestamptz
);
insert into installation default values;

create table shops (
  id text collate "C" primary key,
  time_zone text not null,
  language text not null,
  threshold_hours double precision not null check (threshold_hours > 0),
  business_days integer check (business_days > 0),
  weekend text[] not null,
  holidays text[] not null,
  use_ship_by boolean not null,
  use_order_time boolean not null,
  max_data_age_hours double precision not null,
  orders_as_of timestamptz,
  items_as_of timestamptz,
  stock_as_of timestamptz,
  events_as_of timestamptz,
  complete_as_of timestamptz,
  sync_error text
);

create table tokens (
  id text primary key,
  hash text not null unique,
  shop_id text collate "C" references shops,
  role text not null check (role in ('agent', 'approver', 'admin')),
  name text not null,
  created_at timestamptz not null default now(),
  revoked_at timestamptz,
  check (shop_id is not null or role = 'admin')
);

create table orders (
  shop_id text collate "C" not null references shops,
  order_id text collate "C" not null,
  status text not null check (status in ('unpaid', 'paid', 'shipped', 'cancelled')),
  paid_at timestamptz,
  created_at timestamptz,
  ship_by timestamptz,
  amount numeric,
  currency text,
  partly_shipped boolean not null default false,
  refund_requested boolean not null default false,
  exemption text,
  source_id text,
  seen_at timestamptz not null,
  absent boolean not null default false,
  snoozed_until timestamptz,
  snooze_reason text,
  primary key (shop_id, order_id)
);
-- Only open orders are indexed, so that a shop's history does not slow its overdue list.
create index orders_open on orders (shop_id, paid_at, order_id)
  include (ship_by, exemption, snoozed_until) where status = 'paid' and not absent;

-- Lines and events have no key to orders, because their files may be loaded first.
create table order_lines (
  shop_id text collate "C" not null references shops,
  order_id text collate "C" not null,
  sku text collate "C" not null,
  quantity double precision not null,
  name text,
  primary key (shop_id, order_id, sku)
);

create table stock (
  shop_id text collate "C" not null references shops,
  sku text collate "C" not null,
  available double precision not null,
  net_of_orders boolean not null,
  counted_at timestamptz not null,
  primary key (shop_id, sku)
);

create table fulfilment_events (
  shop_id text collate "C" not null references shops,
  order_id text collate "C" not null,
  type text not null,
  at timestamptz not null,
  note text,
  primary key (shop_id, order_id, at, type)
);

create table mappings (
  shop_id text collate "C" not null references shops,
  name text not null,
  format jsonb not null,
  primary key (shop_id, name)
);

-- Each running import has tables of its own here.
create schema staging;

create table investigations (
  workflow_id text collate "C" primary key,
  shop_id text collate "C" not null references shops,
  request_id text not null,
  request_hash text not null,
  auto_resume boolean not null,
  status text not null default 'investigating',
  criteria json not null,
  order_ids text[],
  report json,
  report_digest text,
  decision json,
  approver_token_id text references tokens,
  rounds integer not null default 0,
  error json,
  -- Cancelled, but Temporal has not yet been told.
  cancel_owed boolean not null default false,
  created_at timestamptz not null default now(),
  expires_at timestamptz,
  unique (shop_id, request_id)
);
create index investigations_newest on investigations (shop_id, created_at desc);
create index investigations_open on investigations (workflow_id)
  where status in ('investigating', 'awaiting_approval', 'approved', 'ticketing', 'blocked');

create index investigations_owing_cancel on investigations (workflow_id) where cancel_owed;

-- This key is what makes a ticket exactly once.
create table tickets (
  shop_id text collate "C" not null,
  order_id text collate "C" not null,
  ticket_id text not null,
  workflow_id text collate "C" not null references investigations,
  approver text not null,
  created_at timestamptz not null default now(),
  resolved_at timestamptz,
  primary key (shop_id, order_id),
  foreign key (shop_id, order_id) references orders
);

create table outcomes (
  workflow_id text collate "C" not null references investigations,
  order_id text collate "C" not null,
  outcome text not null,
  detail text,
  primary key (workflow_id, order_id)
);

create table audit_log (
  id bigint generated always as identity primary key,
  at timestamptz not null default clock_timestamp(),
  shop_id text collate "C",
  workflow_id text collate "C",
  actor text not null,
  action text not null,
  detail text
);
create index audit_log_of_workflow on audit_log (workflow_id, id);

create function refuse_change() returns trigger language plpgsql as $$
begin
  raise exception 'the audit log is append-only';
end $$;
create trigger append_only before update or delete or truncate on audit_log
  for each statement execute function refuse_change();
`;
