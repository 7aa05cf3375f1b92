const NAMED = ['orders.fulfiller', 'orders.line_fulfiller', 'order_lines.fulfiller'].map((each) =>
  each.split('.'),
);

// Names that differ only in letter case become one fulfiller.
export default `
create table fulfillers (
  shop_id text collate "C" not null references shops,
  name text not null,
  import_id bigint default running_import(),
  primary key (shop_id, name)
);

insert into fulfillers (shop_id, name)
select shop_id, min(name) from (
  ${NAMED.map(([table, column]) => `select shop_id, ${column} as name from ${table}`).join(' union ')}
  union select content->>'shop_id', content->>'fulfiller' from replaced_rows
) as named where name is not null group by shop_id, lower(name);

${NAMED.map(
  ([table, column]) => `
update ${table} set ${column} = known.name from fulfillers known
where known.shop_id = ${table}.shop_id and lower(known.name) = lower(${column}) and known.name <> ${column};`,
).join('')}
`;
