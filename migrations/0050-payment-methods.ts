export default `
alter table shops add payment_methods jsonb not null default '{}';

-- Every stored row met the narrower check, so none needs reading again.
alter table orders add payment_method text, drop constraint orders_terms_check,
  add constraint orders_terms_check check (terms in ('authorized', 'cod', 'deposit', 'other_method')) not valid;
`;
