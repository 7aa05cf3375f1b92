export default `
alter table orders add cancelled_at timestamptz, add carrier text, add tracking text;
`;
