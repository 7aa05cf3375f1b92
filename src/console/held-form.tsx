import { isSecretField } from './forms.js';
// A form that arrives after its sign-in has ended is not thrown away, and is not acted on: it is offered again.

import type { FastifyRequest } from 'fastify';
import type { VNode } from 'preact';
import { z } from 'zod';
import type { Caller } from '../domain/shops/access.js';
import type { Context } from '../operations/context.js';
import { authorOf, entriesOf, parseJson } from './forms.js';
import { useVisit } from './parts/context.js';
import { Layout } from './parts/layout.js';
import { localPath, withQuery } from './paths.js';

const HeldForm = z.object({ address: z.string(), entries: z.array(z.tuple([z.string(), z.string()])) });
export type HeldForm = z.infer<typeof HeldForm>;

/** Undefined unless the browser says that it came from a page of ours. A password or a file is never held. */
export function holdForm(
  { headers, host, url, body }: FastifyRequest,
  { publicUrl }: Context,
): HeldForm | undefined {
  const { origin = '' } = headers;
  const isOurs = origin === publicUrl || (URL.canParse(origin) && new URL(origin).host === host);
  const entries = entriesOf(body).filter(([name]) => name !== '_csrf');
  const isPlain = headers['content-type']?.startsWith('application/x-www-form-urlencoded');
  return isOurs && isPlain && !entries.some(([name]) => isSecretField(name))
    ? { address: url, entries }
    : undefined;
}

export const isAuthor = ({ entries }: HeldForm, caller: Caller | null | undefined): boolean =>
  entries.some(([name, value]) => name === '_by' && caller && value === authorOf(caller));

export const heldFormOf = (json?: string): HeldForm | undefined => HeldForm.safeParse(parseJson(json)).data;

export function SendAgain({ address, entries }: HeldForm): VNode {
  const { say, csrfToken } = useVisit();
  const action = localPath(address);
  return (
    <Layout name="held" title={say.held.title}>
      <form class="card narrow stack" method="post" action={action}>
        <h1>{say.held.title}</h1>
        <p role="alert">{say.held.lead}</p>
        {[['_csrf', csrfToken()], ...entries].map(([name, value]) => (
          <input type="hidden" name={name} value={value} />
        ))}
        <button type="submit" class="primary">
          {say.held.send}
        </button>
        <a href={withQuery(action, { do: null })}>{say.held.back}</a>
      </form>
    </Layout>
  );
}
