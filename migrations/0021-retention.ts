export default `
alter table investigations add pruned_at timestamptz;
`;
