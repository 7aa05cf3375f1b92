import type { VNode } from 'preact';
import type { Output } from '../../contract/index.js';
import type { Answer } from '../../domain/chases/answer.js';
import { addDays, shortTime } from '../../domain/common/time.js';
import type { RaisedFor } from '../../domain/tickets/ticket.js';
import { CHASE_WORDS } from '../../domain/words/chases.js';
import { WORKLIST_WORDS } from '../../domain/words/worklist.js';
import type { Because } from '../../domain/worklist/worklist.js';
import { withQuery } from '../paths.js';
import type { ShopVisit, Visit } from '../visit.js';
import { Aside, Badge, Card } from './basics.js';
import { FulfillerLink } from './chases.js';
import { useShop, useVisit } from './context.js';
import { Form, Input, Select } from './fields.js';
export function Said({ answer }: { answer: Answer }): VNode {
  return <p class="said small">{CHASE_WORDS[useVisit().lang].said(answer)}</p>;
}

/** A state of an inquiry, a reason for a raise, or a reason for a next action. */
export function StateBadge({ state }: { state: Because | RaisedFor }): VNode {
  const { lang } = useVisit();
  const texts = { ...CHASE_WORDS[lang].state, ...WORKLIST_WORDS[lang].because };
  const isCalm = ['not_asked', 'asked', 'promised', 'said_shipped'].includes(state);
  return (
    <Badge kind={isCalm ? '' : state === 'cannot_tell' || state === 'promise_at_risk' ? 'warn' : 'bad'}>
      {texts[state]}
    </Badge>
  );
}

/** A promise runs to midnight, which would read as the next day. */
export function untilText({ answers }: Visit['say'], until: string): string {
  const [day = '', time] = shortTime(until).split(' ');
  return time === '00:00' ? answers.untilEndOf(addDays(day, -1)) : answers.until(shortTime(until));
}

function RecordAnswer({ fulfillers }: { fulfillers: string[] }): VNode {
  const { say, form } = useVisit();
  return (
    <details open={form._form === 'answer'}>
      <summary>{say.answers.record}</summary>
      <Form class="stack" action="answer">
        <div class="filters">
          {fulfillers.length > 1 ? (
            <Select name="fulfiller" choices={fulfillers.map((name) => [name, name])} />
          ) : (
            <input type="hidden" name="fulfiller" value={fulfillers[0]} />
          )}
          <Select name="answer" choices={Object.entries(say.answers.kind)} />
          <Input name="day" type="date" />
          <Input name="tracking" maxLength={100} />
          <Input name="said_reason" label={say.field.reason} maxLength={500} />
        </div>
        <div>
          <button type="submit">{say.answers.record}</button>
        </div>
      </Form>
    </details>
  );
}

/** Where each late fulfiller stands with an order, all that it has said, and a way to add to that. */
export function Answers({ order }: { order: Output<'getEvidence'> }): VNode | null {
  const { say, may } = useShop();
  const { inquiries, answers, lines } = order;
  if (inquiries.length === 0 && answers.length === 0) return null;
  const names = [
    ...inquiries.map(({ fulfiller }) => fulfiller),
    ...lines.flatMap(({ fulfiller }) => fulfiller ?? []),
  ];
  return (
    <Card id="answers" title={say.answers.title}>
      {inquiries.map(({ fulfiller, state, until, rounds }) => (
        <p class="row tight">
          <FulfillerLink name={fulfiller} /> <StateBadge state={state} />
          <Aside>
            {[rounds > 0 && say.answers.rounds(rounds), until && untilText(say, until)]
              .filter(Boolean)
              .join(' · ')}
          </Aside>
        </p>
      ))}
      {answers.map((answer) => (
        <Said answer={answer} />
      ))}
      {answers.length > 0 && inquiries.length > 0 && <Aside>{say.answers.lead}</Aside>}
      {inquiries.length > 0 && may('recordAnswer') && <RecordAnswer fulfillers={[...new Set(names)]} />}
    </Card>
  );
}

/** For the pages that name an order by `id`. */
export async function recordAnswerFrom({ ask, here, query, form }: ShopVisit): Promise<string> {
  const { fulfiller, answer, day, tracking, said_reason: reason } = form;
  await ask('recordAnswer', { order_id: query.id, fulfiller, answer, day, tracking, reason });
  return withQuery(here, { done: 'saved' });
}
