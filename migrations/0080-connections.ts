export default `
-- What a shop's admins have connected. It is on the shop's row, which every step reads anyway, so a change holds at
-- once in every process and costs no query.
alter table shops add connections jsonb not null default '[]';

create table connection_tests (
  shop_id text collate "C" not null references shops on delete cascade,
  name text not null,
  -- What was tested. Once the connection is another, the result says nothing about it.
  digest text not null,
  tested_at timestamptz not null,
  remarks jsonb not null,
  reason jsonb,
  primary key (shop_id, name)
);

-- Which desk of its kind an item was sent to.
alter table outbox add destination text;
`;
