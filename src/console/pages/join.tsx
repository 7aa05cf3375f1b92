import type { VNode } from 'preact';
import { CONSOLE } from '../../contract/console.js';
import { MIN_PASSWORD_LENGTH } from '../../domain/shops/people.js';
import type { Context } from '../../operations/context.js';
import { invitationOf, join, loginOf } from '../../operations/people/passwords.js';
import type { Page } from '../page.js';
import { Facts } from '../parts/basics.js';
import { Form, Input } from '../parts/fields.js';
import { Layout } from '../parts/layout.js';
import type { Visit } from '../visit.js';
import { enter } from './sign-in.js';

export const NewPassword = (): VNode => (
  <Input
    name="new_password"
    type="password"
    autocomplete="new-password"
    minLength={MIN_PASSWORD_LENGTH}
    maxLength={200}
    required
  />
);

export function joinPage(context: Context): Page<Visit> {
  return {
    path: '/join',
    async view({ say, query }) {
      const { name, rights, person_id } = await invitationOf(context, query.code ?? '');
      const title = person_id ? say.join.resetTitle : say.join.title;
      return (
        <Layout name="join" title={title}>
          <Form class="card narrow stack" action="join">
            <div>
              <h1>{title}</h1>
              <p class="muted">{say.join.lead}</p>
            </div>
            <Facts
              facts={[
                [say.field.name, name],
                [say.field.rights, !person_id && say.rights[rights]],
              ]}
            />
            {!name && (
              <Input name="name" label={say.join.yourName} autocomplete="name" maxLength={100} required />
            )}
            <Input
              name="login"
              autocomplete="username"
              maxLength={200}
              value={person_id && (await loginOf(context, person_id))}
              required
            />
            <NewPassword />
            <button type="submit" class="primary">
              {say.join.submit}
            </button>
          </Form>
        </Layout>
      );
    },
    actions: {
      async join(visit) {
        await enter(context, visit, () => join(context, visit.query.code ?? '', visit.form));
        return CONSOLE.home;
      },
    },
  };
}
