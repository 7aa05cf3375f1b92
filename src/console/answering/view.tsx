import type { ComponentChildren, VNode } from 'preact';
import { CONSOLE } from '../../contract/console.js';
import type { Answer } from '../../domain/chases/answer.js';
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
import { ALL_ORDERS, AS_FOR_ALL, scopeAt } from './form.js';

type Asked = OpenLink['orders'][number];

function Choices({ scope, zone, kept }: { scope: string; zone: string; kept?: Answer }): VNode {
  const { say, form, refusal } = useVisit();
  const { page, kind } = say.answers;
  const name = `answer-${scope}`;
  const chosen = form[name] ?? (refusal ? undefined : kept?.answer) ?? '';
  const today = dayOf(new Date(), zone);
  const choice = (value: string, text: string): VNode => (
    <label class="choice">
      <input type="radio" name={name} value={value} checked={chosen === value} />
      {text}
    </label>
  );
  return (
    <div class="choices">
      {scope !== ALL_ORDERS && choice(kept ? AS_FOR_ALL : '', page.asAbove)}
      {choice(today, page.today)}
      {choice(addDays(today, 1), page.tomorrow)}
      <div>
        {choice('ships_on', page.otherDay)}
        <Input name={`day-${scope}`} label={say.field.day} type="date" min={today} />
      </div>
      <div>
        {choice('shipped', kind.shipped)}
        <Input
          name={`tracking-${scope}`}
          label={say.field.tracking}
          value={kept?.tracking ?? undefined}
          maxLength={100}
          autocomplete="off"
        />
      </div>
      <div>
        {choice('cannot_ship', kind.cannot_ship)}
        <Input
          name={`reason-${scope}`}
          label={say.field.reason}
          value={kept?.reason ?? undefined}
          maxLength={500}
          autocomplete="off"
        />
      </div>
    </div>
  );
}

function AskedAbout({
  order,
  scope,
  zone,
  kept,
}: {
  kept?: Answer;
  order: Asked;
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
        <details open={kept !== undefined || Object.keys(form).some((name) => name.endsWith(`-${scope}`))}>
          <summary>{page.one}</summary>
          <fieldset aria-label={`${say.common.order} ${order_id}`}>
            <Choices scope={scope} zone={zone} kept={kept} />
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

/** A "cannot ship" or "has shipped" for some of the orders stays chosen, so that a new day for the rest does not undo it. */
function keptAnswer({ last_word }: Asked, waiting: Asked[]): Answer | undefined {
  const isForAll = waiting.every((each) => each.last_word?.answer === last_word?.answer);
  return isForAll || last_word?.answer === 'ships_on' ? undefined : last_word;
}

export function AnswerPage({ message, orders }: OpenLink): VNode {
  const visit = useVisit();
  const { page } = visit.say.answers;
  const { shop_name, time_zone } = message.heading;
  const waiting = orders.filter(({ is_waiting }) => is_waiting);
  const isOfSeveral = waiting.length > 1;
  const question = waiting.length > 0 && (
    <fieldset class="card stack" aria-label={page.all(waiting.length)}>
      <h2>{page.all(waiting.length)}</h2>
      <Choices scope={ALL_ORDERS} zone={time_zone} />
    </fieldset>
  );
  return (
    <AnswerFrame title={page.title(shop_name)}>
      {visit.refusal && <Notice tone="bad">{messageFor(visit.refusal, visit)}</Notice>}
      {visit.query.done && !visit.refusal && <Notice tone="good">{page.thanks}</Notice>}
      <form class="stack" method="post">
        {/* Several orders would push the question off a phone's screen. */}
        {isOfSeveral && question}
        {orders.map((order, place) => (
          <AskedAbout
            order={order}
            scope={isOfSeveral ? scopeAt(place) : undefined}
            zone={time_zone}
            kept={keptAnswer(order, waiting)}
          />
        ))}
        {!isOfSeveral && question}
        {question && (
          <button type="submit" class="primary">
            {page.send}
          </button>
        )}
      </form>
      <Aside>{page.zone(time_zone)}</Aside>
    </AnswerFrame>
  );
}
