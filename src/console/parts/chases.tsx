import { randomUUID } from 'node:crypto';
import type { ComponentChildren, VNode } from 'preact';
import type { Output } from '../../contract/index.js';
import { OWN_WAREHOUSE } from '../../domain/chases/answer.js';
import type { Chase, ChaseSummary, Message } from '../../domain/chases/chase.js';
import type { Status } from '../../domain/proposals/status.js';
import { CHASE_WORDS, chaseStatusText } from '../../domain/words/chases.js';
import { Aside, Badge, Card, Empty, Notice, Time } from './basics.js';
import { useShop, useVisit } from './context.js';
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
      {names.length > 0 ? names.map((name) => <FulfillerLink name={name} />) : '–'}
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

/** A chase's messages, inside a decision's form. */
export function ChaseBody({ chase }: { chase: Chase }): VNode {
  const { say, valuesOf } = useVisit();
  const { workflow_id, messages } = chase;
  const isAsked = useIsAsked(chase);
  const isTicked = (id: string): boolean =>
    !valuesOf('shown').includes(workflow_id) || valuesOf(workflow_id).includes(id);
  return (
    <ul class="orders">
      {messages
        .filter(({ reason }) => reason !== 'replaced')
        .map((message) => (
          <MessageRow
            message={message}
            isOpen={isAsked}
            tick={
              isAsked && (
                <label class="tick">
                  <input
                    type="checkbox"
                    name={workflow_id}
                    value={message.message_id}
                    checked={isTicked(message.message_id)}
                    aria-label={say.chase.tick(message.fulfiller)}
                  />
                </label>
              )
            }
          />
        ))}
    </ul>
  );
}

/** Released messages, with what a person can do about each. */
export function MessageList({ messages }: { messages: Message[] }): VNode {
  const { say, to, may, here } = useShop();
  return (
    <ul class="orders">
      {messages.map((message) => {
        const { message_id, outcome, link_expires_at } = message;
        const form = { page: to.page('messages'), sends: { message_id, back: here } };
        const isForHand = outcome === 'to_copy' || outcome === 'unknown' || outcome === 'failed';
        return (
          <MessageRow message={message} isOpen={isForHand}>
            {isForHand && may('markMessageSent') && (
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

export function MessagesForHand({ list }: { list: Output<'listMessages'> }): VNode | null {
  const { say, to } = useShop();
  if (list.total === 0) return null;
  return (
    <Card flush id="for-hand" title={say.chase.forHand}>
      <Empty>{say.chase.forHandLead}</Empty>
      <MessageList messages={list.items} />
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
