export default `
alter table schedules add paused boolean not null default false;
`;
