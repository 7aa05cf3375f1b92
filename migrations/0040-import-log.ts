export default `
alter table imports
  add file_name text, add counts jsonb, add undone_at timestamptz,
  -- False for a file that changed nothing. It is logged so that an undo takes back that file, and not the one before.
  add applied boolean not null default true,
  -- Its date is that of its newest event, and so only the earliest that it can have been exported.
  add dated_by_event boolean not null default false,
  -- The kind of export, if it lists open orders only.
  add open_list text;

alter table mappings add import_id bigint;
alter table mappings alter import_id set default running_import();
create trigger journal_updates after update on mappings referencing old table as replaced
  for each statement when (running_import() is not null) execute function journal_replaced();

alter table orders
  add open_list text,
  add withdrawn boolean not null default false,
  add ended_at timestamptz;
update orders set open_list = 'amazon' where status = 'paid' and order_id ~ '^[0-9]{3}-[0-9]{7}-[0-9]{7}$';
update orders set withdrawn = true where absent and seen_at = 'epoch';
update orders set ended_at = seen_at where absent and not withdrawn;
update tickets set resolved_at = null where (shop_id, order_id) in (select shop_id, order_id from orders where withdrawn);

-- For each kind of file, the zone in which its times with no offset were last read.
alter table shops add zones_read jsonb not null default '{}';
update shops set zones_read = jsonb_build_object('orders', time_zone)
where orders_as_of is not null and id not in (select shop_id from syncs);

-- What an undo would put back gets the new columns too.
update replaced_rows set content = content || jsonb_build_object('withdrawn', (content->>'seen_at')::timestamptz = 'epoch')
where table_name = 'orders';
update imports set shop_before = shop_before || '{"zones_read": {}}' where shop_before is not null;

alter table uploads add is_whole boolean not null default true;
`;
