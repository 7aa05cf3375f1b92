import type { ComponentChildren, VNode } from 'preact';
import { CONSOLE } from '../../contract/console.js';
import { ANSWER_PATH } from '../../domain/chases/message.js';
import { addDays, dayOf, formatTime, shortTime } from '../../domain/common/time.js';
import { lineText } from '../../domain/orders/lines.js';
import { CHASE_WORDS } from '../../domain/words/chases.js';
import type { OpenLink } from '../../operations/chases/answer-link.js';
import { Aside, Notice } from '../parts/basics.js';
import { useVisit } from '../parts/context.js';
import { Input } from '../parts/fields.js';
import { withQuery } from '../paths.js';
import { messageFor } from '../refusals.js';
import { ALL_ORDERS, scopeAt } from './form.js';

function Choices({ scope, zone }: { scope: string; zone: string }): VNode {
  const { say, form } = useVisit();
  const { page, kind } = say.answers;
  const name = `answer-${scope}`;
  const today = dayOf(new Date(), zone);
  const choice = (value: string, text: string): VNode => (
    <label class="choice">
      <input type="radio" name={name} value={value} checked={(form[name] ?? '') === value} />
      {text}
    </label>
  );
  return (
    <div class="choices">
      {scope !== ALL_ORDERS && choice('', page.asAbove)}
      {choice(today, page.today)}
      {choice(addDays(today, 1), page.tomorrow)}
      <div>
        {choice('ships_on', page.otherDay)}
        <Input name={`day-${scope}`} label={say.field.day} type="date" min={today} />
      </div>
      <div>
        {choice('shipped', kind.shipped)}
        <Input name={`tracking-${scope}`} label={say.field.tracking} maxLength={100} autocomplete="off" />
      </div>
      <div>
        {choice('cannot_ship', kind.cannot_ship)}
        <Input name={`reason-${scope}`} label={say.field.reason} maxLength={500} autocomplete="off" />
      </div>
    </div>
  );
}

function AskedAbout({
  order,
  scope,
  zone,
}: {
  order: OpenLink['orders'][number];
  scope?: string;
  zone: string;
}): VNode {
  const { say, lang, form } = useVisit();
  const { page } = say.answers;
  const { order_id, due_at, lines, is_waiting, last_word } = order;
  return (
    <section class="card stack">
      <div>
        <h2>
          {say.common.order} {order_id}
        </h2>
        <Aside>{is_waiting ? page.due(shortTime(formatTime(due_at, zone))) : page.over}</Aside>
        {lines.map((line) => (
          <p>{lineText(line)}</p>
        ))}
      </div>
      {last_word && (
        <p class="said">
          {page.youSaid} {CHASE_WORDS[lang].inShort(last_word)}
        </p>
      )}
      {scope && is_waiting && (
        <details open={Object.keys(form).some((name) => name.endsWith(`-${scope}`))}>
          <summary>{page.one}</summary>
          <fieldset aria-label={`${say.common.order} ${order_id}`}>
            <Choices scope={scope} zone={zone} />
          </fieldset>
        </details>
      )}
    </section>
  );
}

/** It has no script, and none of the console's frame. */
export function AnswerFrame({ title, children }: { title: string; children: ComponentChildren }): VNode {
  const { lang, say, query } = useVisit();
  const other = lang === 'en' ? 'zh-CN' : 'en';
  return (
    <html lang={lang}>
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="robots" content="noindex" />
        <title>{title}</title>
        <link rel="icon" href={`${CONSOLE.home}/icon.svg`} />
        <link rel="stylesheet" href={`${CONSOLE.home}/console.css`} />
      </head>
      <body>
        <main class="answering" data-page="answer">
          <header class="row spread">
            <h1>{title}</h1>
            <a lang={other} href={withQuery(ANSWER_PATH, { code: query.code, lang: other })}>
              {say.frame.otherLanguage}
            </a>
          </header>
          {children}
        </main>
      </body>
    </html>
  );
}

export function AnswerPage({ message, orders }: OpenLink): VNode {
  const visit = useVisit();
  const { page } = visit.say.answers;
  const { shop_name, time_zone } = message.heading;
  const waiting = orders.filter(({ is_waiting }) => is_waiting).length;
  return (
    <AnswerFrame title={page.title(shop_name)}>
      {visit.refusal && <Notice tone="bad">{messageFor(visit.refusal, visit)}</Notice>}
      {visit.query.done && !visit.refusal && <Notice tone="good">{page.thanks}</Notice>}
      <form class="stack" method="post">
        {orders.map((order, place) => (
          <AskedAbout order={order} scope={waiting > 1 ? scopeAt(place) : undefined} zone={time_zone} />
        ))}
        {waiting > 0 && (
          <>
            <fieldset class="card stack" aria-label={page.all(waiting)}>
              <h2>{page.all(waiting)}</h2>
              <Choices scope={ALL_ORDERS} zone={time_zone} />
            </fieldset>
            <button type="submit" class="primary">
              {page.send}
            </button>
          </>
        )}
      </form>
      <Aside>{page.zone(time_zone)}</Aside>
    </AnswerFrame>
  );
}
