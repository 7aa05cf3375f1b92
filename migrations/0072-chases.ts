export default `
alter table fulfillers add email text, add language text;
create trigger journal_updates after update on fulfillers referencing old table as replaced
  for each statement when (running_import() is not null) execute function journal_replaced();

alter table sweeps add chase boolean not null default false;
alter table schedules add chase boolean not null default false;

-- What a chase was asked to cover. The rest of it is its proposal.
create table chases (
  workflow_id text collate "C" primary key references proposals,
  is_automatic boolean not null,
  fulfillers text[],
  order_ids text[],
  due_within_ms double precision not null,
  left_out jsonb
);

create table messages (
  message_id text collate "C" primary key,
  shop_id text collate "C" not null references shops,
  workflow_id text collate "C" not null references proposals,
  fulfiller text not null,
  heading jsonb not null,
  -- When it was handed to the mail server, or to a person to copy.
  released_at timestamptz,
  sent_to text,
  sent_at timestamptz,
  sent_by text,
  link_expires_at timestamptz
);
create index on messages (workflow_id);
create index on messages (shop_id, released_at);
create index on messages (shop_id, fulfiller);

create table message_orders (
  message_id text collate "C" not null references messages,
  shop_id text collate "C" not null,
  order_id text collate "C" not null,
  due_at timestamptz not null,
  lines jsonb not null,
  -- It no longer needed asking about when the message was released.
  is_dropped boolean not null default false,
  primary key (message_id, order_id)
);
create index on message_orders (shop_id, order_id);

create table answers (
  id bigint generated always as identity primary key,
  shop_id text collate "C" not null,
  order_id text collate "C" not null,
  fulfiller text not null,
  answer text not null check (answer in ('ships_on', 'shipped', 'cannot_ship')),
  day text,
  -- The end of that day, in the shop's zone.
  promised_by timestamptz,
  tracking text,
  reason text,
  -- Null where the fulfiller gave it through its link.
  recorded_by text,
  at timestamptz not null default clock_timestamp(),
  foreign key (shop_id, order_id) references orders on delete cascade
);
create index on answers (shop_id, order_id, id);
create index on answers (shop_id, at);

-- What the shop waits to hear from one fulfiller about one order, and until when.
create table inquiries (
  shop_id text collate "C" not null,
  order_id text collate "C" not null,
  fulfiller text not null,
  rounds integer not null,
  last_word text not null check (last_word in ('asked', 'ships_on', 'shipped', 'cannot_ship')),
  last_word_at timestamptz not null,
  waits_until timestamptz not null,
  -- The state for which its ticket has been raised since that last word.
  raised_for text,
  primary key (shop_id, order_id, fulfiller),
  foreign key (shop_id, order_id) references orders on delete cascade
);
`;
