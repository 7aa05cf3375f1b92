export default `
alter table shops add line_ship_by boolean not null default false;
alter table order_lines add fulfiller text, add ship_by timestamptz;
-- The last two are copied from an order's lines at each merge, so that no list has to read the lines.
alter table orders
  add shipped_at timestamptz, add deliver_by timestamptz, add delivered_at timestamptz, add fulfiller text,
  add line_fulfiller text, add line_ship_by timestamptz;

drop index orders_open;
create index orders_open on orders (shop_id, paid_at, order_id)
  include (ship_by, line_ship_by, exemption, snoozed_until) where status = 'paid' and not absent;

-- Signs read only the latest shipments and deliveries, so that a long history does not slow a report.
create index orders_shipped on orders (shop_id, shipped_at, order_id) where shipped_at is not null;
create index orders_shipped_by on orders (shop_id, coalesce(fulfiller, line_fulfiller), shipped_at, order_id)
  where shipped_at is not null and coalesce(fulfiller, line_fulfiller) is not null;
create index orders_delivered on orders (shop_id, delivered_at, order_id) where delivered_at is not null;

alter table sweeps add priority text check (priority in ('high', 'normal', 'low')), add fulfiller text;
alter table schedules add priority text check (priority in ('high', 'normal', 'low')), add fulfiller text;

-- The next sync of a live source reads every order again, to learn its history.
update syncs set since = null, started_at = null, cursor = null;
`;
