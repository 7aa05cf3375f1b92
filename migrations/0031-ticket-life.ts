export default `
alter table tickets
  add owner text, add closed_at timestamptz, add cause text, add raised_at timestamptz,
  add check ((closed_at is null) = (cause is null));
create index tickets_unresolved on tickets (shop_id, order_id) where resolved_at is null;

create table ticket_events (
  id bigint generated always as identity primary key,
  shop_id text collate "C" not null,
  order_id text collate "C" not null,
  at timestamptz not null default clock_timestamp(),
  actor text not null,
  kind text not null check (kind in ('assigned', 'noted', 'closed', 'reopened', 'raised')),
  owner text,
  cause text,
  note text,
  foreign key (shop_id, order_id) references tickets on delete cascade
);
create index on ticket_events (shop_id, order_id, id);
`;
