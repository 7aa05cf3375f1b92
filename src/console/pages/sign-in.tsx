import type { VNode } from 'preact';
import { CONSOLE } from '../../contract/console.js';
import type { Context } from '../../operations/context.js';
import {
  type ConsoleSession,
  callerOfSession,
  signInWithLink,
  signInWithToken,
  signOut,
} from '../../operations/people/console-sessions.js';
import { signInWithPassword } from '../../operations/people/passwords.js';
import { limitedByAddress } from '../../operations/people/sign-in-limits.js';
import { sessionCodeOf, setSessionCookie } from '../cookies.js';
import { heldFormOf, isAuthor, SendAgain } from '../held-form.js';
import { typedIn } from '../outcomes.js';
import type { Page } from '../page.js';
import { Notice } from '../parts/basics.js';
import { useVisit } from '../parts/context.js';
import { Action, Form, Input } from '../parts/fields.js';
import { Layout } from '../parts/layout.js';
import { localPath, withQuery } from '../paths.js';
import type { Visit } from '../visit.js';

/** `held` is a form that waits for this sign-in. */
function SignIn({ next, code, held }: { next: string; code?: string; held?: string }): VNode {
  const { say, query, refusal, form: sent } = useVisit();
  const form = { page: withQuery(CONSOLE.signIn, { next }), class: 'stack' };
  const submit = (
    <button type="submit" class="primary">
      {say.signIn.title}
    </button>
  );
  return (
    <Layout name="sign-in" title={say.signIn.title}>
      <section class="card narrow stack">
        <div>
          <h1>{say.signIn.title}</h1>
          <p class="muted">{say.signIn.lead}</p>
        </div>
        {(held || query.lost) && !refusal && (
          <Notice tone="warn">{held ? say.held.lapsed : say.held.lost}</Notice>
        )}
        {code ? (
          <>
            <p>{say.signIn.byLink}</p>
            <Action {...form} action="link" sends={{ code }} look="primary">
              {say.signIn.title}
            </Action>
          </>
        ) : (
          <>
            <Form {...form} action="password" sends={{ held }}>
              <Input name="login" autocomplete="username" required autofocus />
              <Input name="password" type="password" autocomplete="current-password" required />
              {submit}
            </Form>
            <details open={sent._form === 'token'}>
              <summary class="small">{say.signIn.byToken}</summary>
              <Form {...form} action="token" sends={{ held }}>
                <Input name="token" type="password" autocomplete="off" required />
                <button type="submit">{say.signIn.useToken}</button>
              </Form>
            </details>
            <p class="muted small">{say.signIn.hint}</p>
          </>
        )}
      </section>
    </Layout>
  );
}

/** Makes one limited attempt at a session, which then takes the place of the browser's last. */
export async function enter(
  context: Context,
  { reply }: Visit,
  attempt: () => Promise<ConsoleSession>,
): Promise<ConsoleSession> {
  const session = await limitedByAddress(context, reply.request.ip, attempt);
  await signOut(context, sessionCodeOf(reply.request));
  setSessionCookie(reply, context, session);
  return session;
}

export function signInPage(context: Context): Page<Visit> {
  const by = (attempt: (visit: Visit) => Promise<ConsoleSession>) => async (visit: Visit) => {
    const { code } = await enter(context, visit, () => attempt(visit));
    const held = heldFormOf(visit.form.held);
    return held && isAuthor(held, await callerOfSession(context, code))
      ? { typed: typedIn(visit.reply.request) }
      : localPath(visit.query.next);
  };
  return {
    path: '/sign-in',
    // Chat apps open links by themselves, so a link only shows a button.
    async view({ query: { code, next }, form, reply, refusal }) {
      const caller =
        !code && next && !refusal ? await callerOfSession(context, sessionCodeOf(reply.request)) : undefined;
      const held = heldFormOf(form.held);
      if (held && isAuthor(held, caller)) return <SendAgain {...held} />;
      return caller ? localPath(next) : <SignIn next={localPath(next)} code={code} held={form.held} />;
    },
    actions: {
      password: by(({ form }) => signInWithPassword(context, form)),
      token: by(({ form }) => signInWithToken(context, form.token?.trim() ?? '')),
      link: by(({ form }) => signInWithLink(context, form.code ?? '')),
      async signOut({ reply }) {
        await signOut(context, sessionCodeOf(reply.request));
        setSessionCookie(reply, context, null);
        return CONSOLE.signIn;
      },
    },
  };
}
