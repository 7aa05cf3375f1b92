export default `
-- An order stays split once it has shipped, so that no one of its fulfillers is blamed for its last line.
update orders set is_split = true
  from (
    select shop_id, order_id from order_lines group by shop_id, order_id
    having max(quantity) = 0 and min(fulfiller) <> max(fulfiller)
  ) as split
  where (split.shop_id, split.order_id) = (orders.shop_id, orders.order_id) and status = 'shipped';

-- An undo must bring back each fulfiller under the one spelling that it now has.
${['fulfiller', 'line_fulfiller']
  .map(
    (key) => `
update replaced_rows set content = jsonb_set(content, '{${key}}', to_jsonb(known.name)) from fulfillers known
where known.shop_id = content->>'shop_id' and lower(known.name) = lower(content->>'${key}') and known.name <> content->>'${key}';`,
  )
  .join('')}
`;
