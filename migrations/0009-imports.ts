const journal = (table: string): string => `
alter table ${table} add import_id bigint;
alter table ${table} alter import_id set default running_import();
create trigger journal_updates after update on ${table} referencing old table as replaced
  for each statement when (running_import() is not null) execute function journal_replaced();
create trigger journal_deletes after delete on ${table} referencing old table as replaced
  for each statement when (running_import() is not null) execute function journal_replaced();
`;

export default `
alter table shops add also_count text[] not null default '{}';
alter table orders
  add terms text check (terms in ('authorized', 'cod', 'deposit')), add stated_causes text[], add opens_at timestamptz,
  drop constraint orders_exemption_check,
  add check (exemption in ('preorder', 'pickup', 'no_shipping', 'archived', 'out_of_sight'));

drop index orders_open;
create index orders_open
  on orders (shop_id, coalesce(greatest(paid_at, opens_at), created_at, ship_by, line_ship_by), order_id)
  include (status, terms, paid_at, opens_at, created_at, ship_by, line_ship_by, exemption, snoozed_until)
  where (status = 'paid' or status = 'unpaid' and terms is not null) and not absent;
create index orders_not_fully_paid on orders (shop_id)
  where (status = 'paid' or status = 'unpaid' and terms is not null) and not absent
    and (paid_at is null or status = 'unpaid');

create table imports (
  id bigint generated always as identity primary key,
  shop_id text collate "C" not null references shops,
  kind text not null,
  digest text not null,
  format jsonb not null,
  exported_at timestamptz not null,
  loaded_at timestamptz not null default now(),
  -- The shop as it was before. Only the import that can still be undone has it.
  shop_before jsonb
);
create index on imports (shop_id, id);

-- While an import runs, each row that it makes carries its id, and each row that it replaces is kept here.
create table replaced_rows (
  id bigint generated always as identity,
  import_id bigint not null,
  table_name text not null,
  content jsonb not null
);
create index on replaced_rows (import_id);

create function running_import() returns bigint language sql stable
  as $$ select nullif(current_setting('shipwatch.import_id', true), '')::bigint $$;

create function journal_replaced() returns trigger language plpgsql as $$
begin
  insert into replaced_rows (import_id, table_name, content)
  select running_import(), tg_table_name, to_jsonb(replaced) from replaced
  where replaced.import_id is distinct from running_import();
  return null;
end $$;
${['orders', 'order_lines', 'stock', 'fulfilment_events'].map(journal).join('')}
`;
