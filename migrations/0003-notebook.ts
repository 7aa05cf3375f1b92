export default `
-- The id derives from the shop and the request id. An admin may ask with no shop.
create table notebook_requests (
  id text collate "C" primary key,
  shop_id text collate "C" references shops,
  kind text not null,
  notebook_id text,
  -- Null once a source has been added, so that no copy of it stays here.
  job json,
  job_hash text not null,
  round integer not null default 1,
  status text not null default 'working',
  -- Written just before a question or source is sent, so that no later attempt sends it again.
  note json,
  noted_at timestamptz,
  result json,
  error json,
  error_told boolean not null default false,
  started_at timestamptz not null default now()
);
create index notebook_requests_sent on notebook_requests (notebook_id, noted_at) where kind = 'add';
`;
