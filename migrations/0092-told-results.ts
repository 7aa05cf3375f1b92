export default `
-- The batch whose notice tells this one's result. The batches of a large sweep share a notice.
alter table proposals add result_told_by text;
`;
