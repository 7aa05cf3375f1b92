export default `
alter table shops
  add late_rate_limit double precision not null default 4,
  add weekly_notice boolean not null default false;

-- For an order that has left: the time of the last export that showed it as still waiting.
alter table orders add waited_until timestamptz;
create index orders_in_transit on orders (shop_id, deliver_by)
  where status = 'shipped' and delivered_at is null and deliver_by is not null;

create index orders_untimed on orders (shop_id) where status = 'shipped' and shipped_at is null or absent and not withdrawn;

create table customers_told (
  shop_id text collate "C" not null,
  order_id text collate "C" not null,
  told_at timestamptz not null,
  told_by text not null,
  primary key (shop_id, order_id),
  foreign key (shop_id, order_id) references orders on delete cascade
);
`;
