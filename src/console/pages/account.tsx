import { CONSOLE } from '../../contract/console.js';
import { rightsOf } from '../../domain/shops/people.js';
import { changePassword, loginOf } from '../../operations/people/passwords.js';
import type { Page } from '../page.js';
import { Facts } from '../parts/basics.js';
import { Form, Input } from '../parts/fields.js';
import { Layout } from '../parts/layout.js';
import { withQuery } from '../paths.js';
import type { SignedInVisit } from '../visit.js';
import { NewPassword } from './join.js';
import { enter } from './sign-in.js';

export const accountPage: Page<SignedInVisit> = {
  path: '/account',
  async view({ call, say }) {
    const { name, member_id, role, also_approver = false } = call.caller;
    const login = await loginOf(call, member_id);
    const rights = say.rights[role === 'agent' ? role : rightsOf({ role, also_approver })];
    return (
      <Layout name="account" title={name}>
        <section class="card narrow stack">
          <h1>{name}</h1>
          <Facts
            facts={[
              [say.field.rights, rights],
              [say.field.login, login],
            ]}
          />
          {login ? (
            <Form class="stack" action="password">
              <Input
                name="password"
                label={say.account.present}
                type="password"
                autocomplete="current-password"
                required
              />
              <NewPassword />
              <button type="submit">{say.account.change}</button>
            </Form>
          ) : (
            <p class="muted">{say.account.byToken}</p>
          )}
          <a href={CONSOLE.home}>{say.error.home}</a>
        </section>
      </Layout>
    );
  },
  actions: {
    async password(visit) {
      await enter(visit.call, visit, () => changePassword(visit.call, visit.form));
      return withQuery(CONSOLE.account, { done: 'saved' });
    },
  },
};
