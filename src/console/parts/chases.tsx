import { randomUUID } from 'node:crypto';
import type { ComponentChildren, VNode } from 'preact';
import type { Output } from '../../contract/index.js';
import { OWN_WAREHOUSE } from '../../domain/chases/answer.js';
import type { Chase, ChaseSummary, Message } from '../../domain/chases/chase.js';
import type { Status } from '../../domain/proposals/status.js';
import { CHASE_WORDS, chaseStatusText } from '../../domain/words/chases.js';
import { askedIn, untickedIn } from '../ticks.js';
import { Aside, Badge, Card, Empty, Notice, Time } from './basics.js';
import { useShop, useVisit } from './context.js';
import type { Proposed } from './deciding.js';
import { useIsAsked } from './deciding.js';
import { Action, Confirmed } from './fields.js';
import { More, Table } from './table.js';
export function FulfillerLink({ name }: { name: string }): VNode {
  const { to, lang } = useShop();
  return <a href={to.fulfiller(name)}>{name === OWN_WAREHOUSE ? CHASE_WORDS[lang].ownWarehouse : name}</a>;
}

export function FulfillerLinks({ names = [] }: { names?: string[] }): VNode {
  return (
    <span class="row tight">
      {names.length > 0
        ? names.map((name, place) => (
            <span>
              <FulfillerLink name={name} />
              {place < names.length - 1 && ','}
            </span>
          ))
        : '–'}
    </span>
  );
}

export function ChaseBadge({ status }: { status: Status }): VNode {
  return <Badge kind={status}>{chaseStatusText(status, useVisit().lang)}</Badge>;
}

export function ChaseTable({ items }: { items: ChaseSummary[] }): VNode {
  const { say, words, to } = useShop();
  return (
    <Table
      rows={items}
      columns={[
        [
          say.chase.title,
          ({ workflow_id, message_count }) => (
            <a class="unbroken" href={to.chase(workflow_id)}>
              {say.chase.messages(message_count ?? 0)}
            </a>
          ),
        ],
        [
          words.report.status,
          ({ status, error }) => (
            <>
              <ChaseBadge status={status} /> <Aside>{error?.detail}</Aside>
            </>
          ),
        ],
        [say.inbox.started, ({ created_at }) => <Time at={created_at} />],
        [say.inbox.expires, ({ expires_at }) => <Time at={expires_at} />],
      ]}
    />
  );
}

/** One line of an `.orders` list, with the message word for word. */
export function MessageRow(props: {
  message: Message;
  tick?: VNode | false;
  isOpen?: boolean;
  children?: ComponentChildren;
}): VNode {
  const { say, lang } = useVisit();
  const { fulfiller, to, order_ids, subject, text, outcome, detail, sent_at } = props.message;
  return (
    <li>
      {props.tick}
      <div class="which">
        <FulfillerLink name={fulfiller} />
        <span class="muted">{say.overdue.orders(order_ids.length)}</span>
        <Aside>
          {to ? say.chase.to(to) : !outcome && say.chase.byHand} {sent_at && <Time at={sent_at} />}
        </Aside>
      </div>
      <div class="why">
        {outcome && (
          <p>
            <Badge kind={outcome}>{CHASE_WORDS[lang].outcome[outcome]}</Badge> <Aside>{detail}</Aside>
          </p>
        )}
        <details open={props.isOpen}>
          <summary class="small">{say.chase.read}</summary>
          <pre>{`${subject}\n\n${text}`}</pre>
        </details>
        {props.children}
      </div>
    </li>
  );
}

export const MESSAGES_A_PAGE = 100;

/** A chase, with those of its messages that a page draws. */
export interface DrawnChase extends Proposed {
  chase: Chase;
  messages: Message[];
}

export function drawChase(chase: Chase, { limit, offset }: { limit: number; offset: number }): DrawnChase {
  const { workflow_id, status, decision } = chase;
  const all = decision ? chase.messages : askedIn(chase);
  const messages = all.slice(offset, offset + limit);
  return {
    workflow_id,
    status,
    chase,
    messages,
    count: all.length,
    drawn: messages.map(({ message_id }) => message_id),
  };
}

/** A chase's messages, inside a decision's form. */
export function ChaseBody({ chase, messages }: DrawnChase): VNode {
  const visit = useVisit();
  const isAsked = useIsAsked(chase);
  const unticked = untickedIn(visit, chase.workflow_id);
  const tickOf = ({ message_id, fulfiller }: Message): VNode => (
    <label class="tick">
      <input
        type="checkbox"
        name={chase.workflow_id}
        value={message_id}
        checked={!unticked.includes(message_id)}
        aria-label={visit.say.chase.tick(fulfiller)}
      />
    </label>
  );
  return (
    <ul class="orders">
      {messages.map((message) => (
        <MessageRow message={message} isOpen={isAsked} tick={isAsked && tickOf(message)} />
      ))}
    </ul>
  );
}

/** Released messages, with what a person can do about each. */
export function MessageList({ messages, isFolded }: { messages: Message[]; isFolded?: boolean }): VNode {
  const { say, to, may } = useShop();
  return (
    <ul class="orders">
      {messages.map((message) => {
        const { message_id, outcome, by_hand, link_expires_at } = message;
        const form = { page: to.page('messages'), sends: { message_id } };
        return (
          <MessageRow message={message} isOpen={by_hand && !isFolded}>
            {by_hand && may('markMessageSent') && (
              <Action {...form} action="sent">
                {outcome === 'unknown' ? say.chase.arrived : say.chase.haveSent}
              </Action>
            )}
            {link_expires_at && may('revokeMessageLink') && (
              <Confirmed
                {...form}
                action="revoke"
                ask={say.chase.revoke}
                warning={say.chase.revokeWarning}
                yes={say.chase.revokeConfirm}
              />
            )}
          </MessageRow>
        );
      })}
    </ul>
  );
}

export function MessagesForHand({
  list,
  isFolded,
}: {
  list: Output<'listMessages'>;
  isFolded?: boolean;
}): VNode | null {
  const { say, to } = useShop();
  if (list.total === 0) return null;
  return (
    <Card flush id="for-hand" title={say.chase.forHand}>
      <Empty>{say.chase.forHandLead}</Empty>
      <MessageList messages={list.items} isFolded={isFolded} />
      <More list={list} href={to.page('messages', { for_hand: 'yes' })} />
    </Card>
  );
}

export function MessagesSent({ chases }: { chases: Chase[] }): VNode | null {
  const { say } = useVisit();
  const count = chases.flatMap(({ messages }) => messages).filter(({ outcome }) => outcome === 'sent').length;
  return count > 0 ? <Notice tone="good">{say.chase.sent(count)}</Notice> : null;
}

/** The request's id is made with the page, so that sending the form twice starts one chase. */
export function ChaseButton({ fulfiller }: { fulfiller?: string }): VNode | null {
  const { say, may, to } = useShop();
  if (!may('startChase')) return null;
  return (
    <Action
      page={to.page('investigations')}
      action="chase"
      sends={{ request_id: `console-${randomUUID()}`, fulfiller }}
    >
      {fulfiller ? say.fulfillers.chase : say.chase.start}
    </Action>
  );
}
