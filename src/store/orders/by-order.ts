/** Groups rows, and gives a look-up by order id. */
export function byOrder<Row extends { order_id: string }>(rows: Row[]): (orderId: string) => Row[] {
  const groups = new Map<string, Row[]>(rows.map(({ order_id }) => [order_id, []]));
  for (const row of rows) groups.get(row.order_id)?.push(row);
  return (orderId) => groups.get(orderId) ?? [];
}
