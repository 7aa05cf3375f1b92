import type { ComponentChildren, VNode } from 'preact';
import { CONSOLE } from '../../contract/console.js';
import { keysOf } from '../../domain/common/text.js';
import { SCRIPTS } from '../assets.js';
import { FILTERS } from '../forms.js';
import { pathsOf, withQuery } from '../paths.js';
import { entryOf, messageFor } from '../refusals.js';
import type { Say } from '../words/index.js';
import { Notice } from './basics.js';
import { useVisit } from './context.js';
import { Form } from './fields.js';

interface LayoutProps {
  /** Tells a page check which page this is. */
  name: string;
  title: string;
  section?: keyof Say['nav'];
  /** Loads the page again every few seconds, while work is under way. */
  refreshes?: boolean;
  children: ComponentChildren;
}

function TopBar({ section }: Pick<LayoutProps, 'section'>): VNode {
  const { call, shop, say, lang, here } = useVisit();
  const otherLanguage = lang === 'en' ? 'zh-CN' : 'en';
  return (
    <header class="top">
      <a class="skip" href="#content">
        {say.frame.skip}
      </a>
      <div class="brand">
        <a href={CONSOLE.home} aria-label="shipwatch">
          <img src={`${CONSOLE.home}/icon.svg`} alt="" width="24" height="24" />
          <span>shipwatch</span>
        </a>
        {shop && <span class="muted">{shop.name ?? say.frame.shop(shop.id)}</span>}
        {shop?.hasOthers && (
          <a class="small" href={CONSOLE.shops}>
            {say.frame.switchShop}
          </a>
        )}
      </div>
      <div class="account">
        {call && (
          <a data-user href={CONSOLE.account}>
            {call.caller.name}
          </a>
        )}
        <a
          lang={otherLanguage}
          href={withQuery(`${CONSOLE.home}/language`, { lang: otherLanguage, next: here })}
        >
          {say.frame.otherLanguage}
        </a>
        {call && !call.caller.read_only && (
          <Form page={CONSOLE.signIn} action="signOut">
            <button type="submit" class="link" data-forgets-drafts>
              {say.frame.signOut}
            </button>
          </Form>
        )}
      </div>
      {shop && (
        <nav aria-label={say.frame.sections}>
          {keysOf(say.nav).map((name) => (
            <a href={pathsOf(shop.id).page(name)} aria-current={name === section && 'page'}>
              {say.nav[name]}
            </a>
          ))}
        </nav>
      )}
    </header>
  );
}

export function Layout({ name, title, section, refreshes, children }: LayoutProps): VNode {
  const visit = useVisit();
  const { lang, say, here, query, refusal, form, outcome, call } = visit;
  const done = entryOf(say.done, query.done);
  return (
    <html lang={lang}>
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        {refreshes && !refusal && <meta http-equiv="refresh" content={`3; url=${here}`} />}
        <title>{title} · shipwatch</title>
        <link rel="icon" href={`${CONSOLE.home}/icon.svg`} />
        <link rel="stylesheet" href={`${CONSOLE.home}/console.css`} />
        {SCRIPTS.map((script) => (
          <script type="module" src={`${CONSOLE.home}/${script}`} />
        ))}
      </head>
      <body>
        <TopBar section={section} />
        <main
          id="content"
          data-page={name}
          data-here={here}
          data-typist={call?.caller.member_id}
          data-unsent={outcome?.typed && ''}
        >
          {refusal && (
            <Notice tone="bad">
              {messageFor(refusal, visit)}
              {form._form === FILTERS && ` ${say.error.unfiltered}`}
            </Notice>
          )}
          {query.sent && !outcome && <Notice tone="warn">{say.error.outcomeGone}</Notice>}
          {done && <Notice tone="good">{done}</Notice>}
          {children}
        </main>
        <template id="draft-kept">
          <p class="draft small">
            {say.draft.kept}{' '}
            <button type="button" class="link">
              {say.draft.discard}
            </button>
          </p>
        </template>
      </body>
    </html>
  );
}

/** A page's title, with a line under it and its main action beside it. */
export function Heading(props: {
  title: string;
  badge?: ComponentChildren;
  lead?: ComponentChildren;
  children?: ComponentChildren;
}): VNode {
  return (
    <header class="heading">
      <div>
        <div class="row">
          <h1>{props.title}</h1>
          {props.badge}
        </div>
        {props.lead && <p class="muted">{props.lead}</p>}
      </div>
      {props.children}
    </header>
  );
}
