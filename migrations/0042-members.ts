const REFERRING = ['looks', 'site_sessions', 'console_sessions', 'uploads'];

// A member is someone with a role in a shop. A token or a person's password is how they prove it.
export default `
alter table tokens rename to members;
alter table members rename constraint tokens_pkey to members_pkey;
alter table people rename token_id to id;
alter table people drop constraint people_token_id_fkey;
alter table members
  add person_id text references people, add made_by text references members,
  add is_local boolean not null default false;
update members set person_id = id where id in (select id from people);

create table tokens (hash text primary key, member_id text not null references members);
insert into tokens select hash, id from members where person_id is null;
alter table members drop hash;

alter table invitations drop constraint invitations_person_id_fkey, add foreign key (person_id) references members;
alter table investigations rename approver_token_id to approver_id;
${REFERRING.map((table) => `alter table ${table} rename token_id to member_id;`).join('\n')}

-- Until now only the audit log said who made a token, by name.
update members set
  is_local = actor = 'shipwatch' and name = 'local ' || role,
  made_by = (
    select maker.id from members maker
    where maker.name = actor and maker.id <> members.id and maker.created_at <= members.created_at
      and coalesce(maker.shop_id = members.shop_id, maker.shop_id is null)
    order by maker.role = 'admin' desc, maker.created_at desc limit 1
  )
from audit_log where action = 'token_created' and split_part(detail, ' ', 1) = members.id and person_id is null;
`;
