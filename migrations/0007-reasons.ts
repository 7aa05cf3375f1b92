/** How 0.1.0 stores a problem: as a sentence, or as `{code, detail}`. For a reason it is given the code. */
const FORMS = {
  sentence: {
    toReason: (old: string): string => `reason_of(${old}, null)`,
    fromReason: (reason: string): string =>
      `concat_ws(': ', ${reason}->>'error', coalesce(${reason}->>'text', ${reason}->>'code'))`,
  },
  failure: {
    toReason: (old: string): string =>
      `reason_of(${old}->>'detail', ${old}->>'code') || jsonb_build_object('error', ${old}->'code')`,
    fromReason: (reason: string): string =>
      `json_build_object('code', coalesce(${reason}->>'error', 'UNAVAILABLE'), 'detail', coalesce(${reason}->>'text', ${reason}->>'code'))`,
  },
};

/** Adds a column of reasons beside an old one. 0.1.0 runs on during an upgrade, so a write to either fills the other. */
const beside = (
  table: string,
  old: string,
  reason: string,
  { toReason, fromReason } = FORMS.sentence,
): string => `
alter table ${table} add ${reason} jsonb;
update ${table} set ${reason} = ${toReason(old)} where ${old} is not null;
create function keep_${table}_in_step() returns trigger language plpgsql as $$
begin
  if new.${reason} is distinct from old.${reason} then
    new.${old} := case when new.${reason} is not null then ${fromReason(`new.${reason}`)} end;
  elsif new.${old}::text is distinct from old.${old}::text then
    new.${reason} := ${toReason(`new.${old}`)};
  end if;
  return new;
end $$;
create trigger keep_in_step before insert or update of ${old}, ${reason} on ${table}
  for each row execute function keep_${table}_in_step();
`;

export default String.raw`
-- Sentences become reasons: a code with its facts. One that no pattern knows is kept whole, as a quotation.
create function reason_of(sentence text, error text) returns jsonb language plpgsql as $$
declare part text[]; reason jsonb;
begin
  if sentence is null then return null; end if;
  part := regexp_match(sentence, '^([A-Z][A-Z_]+): (.*)$');
  if part is not null then return reason_of(part[2], part[1]); end if;

  select jsonb_build_object('code', code) into reason from (values
    ('now shipped', 'shipped'), ('now cancelled', 'cancelled'), ('now unpaid', 'unpaid'),
    ('now absent from%', 'absent'), ('now deleted from%', 'absent'),
    ('The desk is known not to have it.', 'not_on_desk'), ('Time ran out before%', 'out_of_time'),
    ('The desk or the shop did not answer in time.', 'desk_away'),
    ('Temporal no longer has its workflow.', 'workflow_lost'), ('No browser worker finished%', 'no_browser'),
    ('No worker finished%', 'no_worker'), ('The report could not be built in time.%', 'no_worker'),
    ('The sync did not finish in time.%', 'no_worker'), ('A notice timed out.', 'no_worker'),
    ('_decide_ was malformed.%', 'malformed'), ('_decide_ named orders%', 'foreign_orders'),
    ('_decide_ had no proof.%', 'no_proof'), ('_decide_ had a proof for another%', 'wrong_proof'),
    ('_decide_ had a proof whose%', 'token_revoked'), ('Load a new file:%', 'load_orders')
  ) as known (pattern, code) where sentence like pattern;

  if reason is null then
    select jsonb_build_object('code', code) || coalesce((
      select jsonb_object_agg(fact, case
        when fact = 'because' then reason_of(value, case when code = 'notice' then error end)
        when fact = 'failure_class' then to_jsonb(nullif(value, 'passed'))
        when fact in ('count', 'limit', 'hours', 'round', 'place') or (code, fact) = ('http_status', 'status') then value::jsonb
        else to_jsonb(value) end)
      from unnest(facts, regexp_match(sentence, pattern)) as found (fact, value) where value is not null
    ), '{}') into reason from (values
      ('^(\d+) orders?$', 'orders', '{count}'::text[]),
      ('^page check: (\w+)$', 'page_check', '{failure_class}'),
      ('^(\w+)(?: \((\w+), round (\d+)\))?, to (\w+) \((\d+)\)(?:: (.*))?$', 'notice', '{event,status,round,channel,place,because}'),
      ('^\d+ tickets? could not be confirmed\. (.*)$', 'unconfirmed', '{because}'),
      ('^(\d+) orders are overdue, and one investigation takes at most (\d+)\.', 'too_many_orders', '{count,limit}'),
      ('^Its workflow ended early in Temporal, as (\w+)\.$', 'workflow_ended', '{state}'),
      ('^It was sent to (\w+), which', 'other_desk', '{desk}'),
      ('^No orders have been loaded\. (.*)$', 'no_orders', '{because}'),
      ('^The order data dates from (\S+), past the shop''s limit of (\S+) hours\. (.*)$', 'old_orders', '{as_of,hours,because}'),
      ('^The sync failed with (.*)$', 'sync_failed', '{because}'),
      ('^Not judged, for want of a payment time: (\d+) ', 'not_judged', '{count}'),
      ('^(\d+) 个已付款订单没有付款时间', 'not_judged', '{count}'),
      ('^(\S+) could not be reached \(([^)]+)\)\.', 'unreachable', '{host,why}'),
      ('^(\S+) did not answer in [\d.]+ s\.', 'no_reply', '{host}'),
      ('^The connection to (\S+) broke before', 'cut_off', '{host}'),
      ('^(\S+) answered HTTP (\d+)(?:: too many requests)?\.(?: Try later\.)?$', 'http_status', '{host,status}'),
      ('^(\S+) (?:answered HTTP \d+ with a body that|did not answer as its API does)', 'bad_reply', '{host}')
    ) as known (pattern, code, facts) where sentence ~ pattern;
  end if;

  if reason is null then
    return jsonb_build_object('code', 'quoted', 'error', coalesce(error, 'INTERNAL'), 'text', sentence);
  end if;
  return reason || jsonb_strip_nulls(jsonb_build_object('error', error));
end $$;

${beside('shops', 'sync_error', 'sync_reason')}
${beside('outcomes', 'detail', 'reason')}
${beside('tickets', 'last_error', 'last_reason')}
${beside('sweeps', 'error', 'reason', FORMS.failure)}
${beside('investigations', 'error', 'reason', FORMS.failure)}

-- A report's criteria hold a copy of the shop's sync_error.
create function read_sync_error() returns trigger language plpgsql as $$
begin
  new.criteria := jsonb_set(
    new.criteria::jsonb, '{freshness,sync_error}', reason_of(new.criteria->'freshness'->>'sync_error', null)
  );
  return new;
end $$;
create trigger read_sync_error before insert or update of criteria on investigations for each row
  when (json_typeof(new.criteria->'freshness'->'sync_error') = 'string') execute function read_sync_error();
update investigations set criteria = criteria where criteria->'freshness'->>'sync_error' is not null;

-- The log's own sentences stay as they were written. signal_id tells a sender that its signal was ignored.
alter table audit_log add reason jsonb, add signal_id text, disable trigger append_only;
update audit_log set reason = reason_of(detail, null) where workflow_id is not null and detail is not null;
alter table audit_log enable trigger append_only;
create trigger announce after insert on audit_log
  for each row when (new.signal_id is not null) execute function announce_change('workflow_id');

-- A problem whose tickets have all been confirmed since is over.
update investigations set reason = null where status in ('blocked', 'cancelled') and not exists (
  select from outcomes where outcomes.workflow_id = investigations.workflow_id and outcome in ('unknown', 'failed')
);

-- When to look for a ticket in doubt again. Null once it waits for a person.
alter table tickets add look_at timestamptz;
alter table tickets alter look_at set default now();
update tickets set look_at = now() where delivery <> 'confirmed';

alter table fulfilment_events add live boolean not null default false;
update fulfilment_events set live = true where note like 'Shopify hold:%';

-- The ticket check opens pages as an approver, so its screenshots are not for agents.
alter table screenshots add for_people boolean not null default false;
update screenshots set for_people = true
where id in (select substring(verification->>'screenshot_url' from '[^/]+$') from investigations);

alter table installation add browser_seen_at timestamptz;

-- The workflow's id already keeps a request id unique, and a sweep's batch may be named like a request.
alter table investigations drop constraint investigations_shop_id_request_id_key;

alter table investigations add check (status in (
  'investigating', 'awaiting_approval', 'approved', 'ticketing', 'blocked', 'completed', 'unverified', 'rejected',
  'no_action', 'expired', 'cancelled', 'failed'
));
alter table outcomes
  add check (outcome in ('created', 'existing', 'skipped_changed', 'not_approved', 'unknown', 'failed'));
alter table sweeps add check (status in ('running', 'done', 'needs_data', 'failed'));
alter table notebook_requests add check (status in ('working', 'done', 'failed'));
alter table orders add check (exemption in ('preorder', 'pickup', 'no_shipping'));
`;
