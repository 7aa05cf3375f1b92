export default `
-- A removed shop keeps its row, since Temporal remembers its workflows by ids that hold the shop's.
alter table shops add removed_at timestamptz;
`;
