// An order that a decision leaves out now gets its outcome with that decision.
export default `
insert into outcomes (workflow_id, order_id, outcome)
select workflow_id, named, 'not_approved' from investigations, unnest(order_ids) as named
where not (decision->'order_ids')::jsonb ? named
on conflict do nothing;
`;
