export default `
-- Wakes the requests that wait for a row. The arguments name the columns whose ids they may be waiting on.
create function announce_change() returns trigger language plpgsql as $$
declare id_column text; id text;
begin
  foreach id_column in array tg_argv loop
    execute format('select $1.%I', id_column) into id using new;
    if id is not null then perform pg_notify('shipwatch_changes', id); end if;
  end loop;
  return null;
end $$;
create trigger announce after update of status on investigations
  for each row execute function announce_change('workflow_id', 'sweep_id');
create trigger announce after update of status on sweeps
  for each row execute function announce_change('sweep_id');
create trigger announce after update of status on notebook_requests
  for each row execute function announce_change('id');
create trigger announce after update of answer on looks
  for each row execute function announce_change('id');
`;
