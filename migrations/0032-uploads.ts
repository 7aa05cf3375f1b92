// A file that waits for its mapping and its preview. It may hold customers' details, so its bytes are sealed, stay
// out of the write-ahead log, and go when it is imported or expires.
export default `
create unlogged table uploads (
  id text primary key,
  shop_id text collate "C" not null,
  token_id text not null,
  file_name text not null,
  choices json not null,
  expires_at timestamptz not null
);

create unlogged table upload_parts (
  upload_id text not null references uploads on delete cascade,
  place integer not null,
  sealed bytea not null,
  primary key (upload_id, place)
);
`;
