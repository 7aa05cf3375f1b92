export default `
-- Files that were dropped together are previewed, imported and taken back together. Each names the first of them.
alter table imports add first_of_drop bigint;

delete from uploads;
alter table uploads
  add drop_id text not null,
  add place bigint generated always as identity,
  -- Its bytes are gone by then. The row stays, so that going Back in the browser finds a page.
  add ended text check (ended in ('imported', 'discarded'));
`;
