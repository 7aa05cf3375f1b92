export default `
-- Two fulfillers may each have a line of the same SKU in one order.
alter table order_lines drop constraint order_lines_pkey;
create unique index order_lines_key on order_lines (shop_id, order_id, sku, coalesce(fulfiller, ''));

-- True where the lines that are still to ship do not all belong to the order's one fulfiller.
alter table orders add is_split boolean;
update orders set is_split = true
  from order_lines line
  where (line.shop_id, line.order_id) = (orders.shop_id, orders.order_id) and quantity > 0
    and coalesce(line.fulfiller, orders.fulfiller) is distinct from coalesce(orders.fulfiller, line_fulfiller);
`;
