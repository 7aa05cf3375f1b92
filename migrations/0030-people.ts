export default `
alter table shops add name text;

-- A person is a token whose secret nobody holds, so that proofs, saved sign-ins and revoking work alike for both.
alter table tokens add also_approver boolean not null default false, add check (role = 'admin' or not also_approver);
create table people (
  token_id text primary key references tokens,
  -- Both are cleared when the person is removed.
  login text unique,
  password_hash text
);

create table invitations (
  id text primary key,
  hash text not null unique,
  shop_id text collate "C" references shops,
  rights text not null check (rights in ('owner', 'admin', 'approver')),
  name text,
  -- Set where it lets someone who has joined choose a new password.
  person_id text references people,
  invited_by text not null references tokens,
  expires_at timestamptz not null
);

create table sign_in_attempts (
  hash text primary key,
  count integer not null,
  expires_at timestamptz not null
);
`;
