import { query } from './postgres.js';

const DATED_TABLES = `
  select table_name, array_agg(column_name::text) as columns from information_schema.columns
  where table_schema = 'public' and data_type = 'timestamp with time zone' and table_name in (
    'shops', 'orders', 'order_lines', 'imports', 'proposals', 'sweeps', 'tickets', 'ticket_events', 'messages',
    'message_orders', 'answers', 'inquiries', 'customers_told')
  group by table_name`;

/** Lets whole days pass for one shop, by moving all that it has stored into the past. */
export async function passDays(databaseUrl: string, shopId: string, days: number) {
  const ago = `interval '${24 * days} hours'`;
  const shifts = (await query(databaseUrl, DATED_TABLES)).map(({ table_name, columns }) => {
    const changes = columns.map((column) => `${column} = ${column} - ${ago}`);
    return `update ${table_name} set ${changes} where ${table_name === 'shops' ? 'id' : 'shop_id'} = '${shopId}'`;
  });
  const earlier = (json: string, key: string) =>
    `${json} = jsonb_set(${json}::jsonb, '{${key}}', to_jsonb((${json}->>'${key}')::timestamptz - ${ago}))::json`;
  await query(
    databaseUrl,
    [
      ...shifts,
      `update answers set day = (day::date - ${days})::text where shop_id = '${shopId}'`,
      `update proposals set ${earlier('criteria', 'as_of')}, ${earlier('decision', 'decided_at')} where shop_id = '${shopId}'`,
      `insert into follow_up_requests values ('${shopId}')`,
    ].join(';'),
  );
}
