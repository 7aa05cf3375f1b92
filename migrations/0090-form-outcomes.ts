export default `
-- What became of a form, for the page that its redirect leads to. It opens only with the cookies of whoever sent it.
create table form_outcomes (
  id text primary key,
  -- A member's id. Everyone who is signed out shares the empty one.
  sender text not null,
  sealed bytea not null,
  created_at timestamptz not null default now()
);
create index on form_outcomes (sender, created_at);
`;
