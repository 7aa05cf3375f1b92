import { z } from 'zod';
import { Answer, answerFields, Inquiry } from '../domain/chases/answer.js';
import { Chase, ChaseSummary, Message } from '../domain/chases/chase.js';
import { DurationText } from '../domain/common/duration.js';
import { Language, MAX_ID_LENGTH, OrderId, RequestId, text, writtenText } from '../domain/common/text.js';
import { focusFields } from '../domain/orders/criteria.js';
import { DecideSignal, decisionFields } from '../domain/proposals/decision.js';
import { STATUSES } from '../domain/proposals/status.js';
import type { Endpoint } from './endpoint.js';
import { ANY_ROLE, langField, pageFields, pageShape, shopField } from './endpoint.js';
import { Signals } from './investigations.js';

const PEOPLE = ['approver', 'admin'] as const;
const ChaseRef = z.strictObject({ ...shopField, workflow_id: text(200) });
const MessageRef = z.strictObject({ ...shopField, message_id: text(100) });
const FulfillerName = writtenText(MAX_ID_LENGTH).trim();
const message_ids = DecideSignal.shape.message_ids.describe('Approve only these.');

export const Contact = z.object({
  name: z.string(),
  email: z.string().nullable(),
  lang: Language.nullable().describe("Null for the shop's."),
  open_late: z.int().describe('Orders that it is late with now.'),
});

export const chaseEndpoints = {
  startChase: {
    method: 'POST',
    path: '/v1/chases',
    summary: 'Write to each late fulfiller, and ask for approval. 201, or 200 for a repeat',
    roles: ['agent', 'admin'],
    input: z.strictObject({
      ...shopField,
      request_id: RequestId,
      fulfiller: focusFields.fulfiller,
      order_ids: z.array(OrderId).min(1).max(1000).optional(),
      due_within: DurationText.optional().describe('Also what falls due within so long, such as 24h.'),
    }),
    output: Chase,
  },
  listChases: {
    method: 'GET',
    path: '/v1/chases',
    summary: 'List chases, newest first',
    roles: ANY_ROLE,
    input: z.strictObject({ ...shopField, ...pageFields, status: z.enum(STATUSES).optional(), ...langField }),
    output: z.object({ ...pageShape, items: z.array(ChaseSummary) }),
  },
  getChase: {
    method: 'GET',
    path: '/v1/chases/{workflow_id}',
    summary: 'A chase with its messages, word for word',
    roles: ANY_ROLE,
    input: ChaseRef.extend(langField),
    output: Chase,
  },
  decideChase: {
    method: 'POST',
    path: '/v1/chases/{workflow_id}/decision',
    summary: 'Approve or reject. An approval sends at once. The first decision stands',
    roles: ['approver'],
    input: ChaseRef.extend({ decision: decisionFields.decision, note: decisionFields.note, message_ids }),
    output: Chase,
  },
  prepareChaseSignal: {
    method: 'POST',
    path: '/v1/chases/{workflow_id}/signal',
    summary: 'The signed signals that would approve or reject a chase. It sends neither',
    roles: ['approver'],
    readOnly: true,
    input: ChaseRef.extend({ note: decisionFields.note, message_ids }),
    output: Signals,
  },
  resumeChase: {
    method: 'POST',
    path: '/v1/chases/{workflow_id}/resume',
    summary: 'Try the failed messages again. One in doubt is never sent again',
    roles: ANY_ROLE,
    input: ChaseRef,
    output: Chase,
  },
  cancelChase: {
    method: 'POST',
    path: '/v1/chases/{workflow_id}/cancel',
    summary: 'Cancel a chase, unless its messages are being sent',
    roles: ANY_ROLE,
    input: ChaseRef,
    output: Chase,
  },
  listMessages: {
    method: 'GET',
    path: '/v1/messages',
    summary: 'The messages that have been approved and released, newest first',
    roles: ANY_ROLE,
    input: z.strictObject({
      ...shopField,
      ...pageFields,
      fulfiller: focusFields.fulfiller,
      order_id: OrderId.optional(),
      for_hand: z.boolean().optional().describe('Only those that a person has still to copy, or to settle.'),
      ...langField,
    }),
    output: z.object({ ...pageShape, items: z.array(Message) }),
  },
  markMessageSent: {
    method: 'POST',
    path: '/v1/messages/{message_id}/sent',
    summary: 'Say that a message was sent by hand, or that one in doubt did arrive',
    roles: PEOPLE,
    input: MessageRef,
    output: Message,
  },
  revokeMessageLink: {
    method: 'DELETE',
    path: '/v1/messages/{message_id}/link',
    summary: "Stop a message's link from working",
    roles: PEOPLE,
    input: MessageRef,
    output: Message,
  },
  recordAnswer: {
    method: 'POST',
    path: '/v1/orders/{order_id}/answers',
    summary: 'Record what a fulfiller said by phone or chat',
    roles: PEOPLE,
    input: z.strictObject({
      ...shopField,
      order_id: OrderId,
      fulfiller: FulfillerName.nullish().describe('Needed where the order has several.'),
      ...answerFields,
    }),
    output: z.object({ order_id: z.string(), answers: z.array(Answer), inquiries: z.array(Inquiry) }),
  },
  listFulfillers: {
    method: 'GET',
    path: '/v1/fulfillers',
    summary: 'List fulfillers with their contacts, those with the most late orders first',
    roles: ANY_ROLE,
    input: z.strictObject({
      ...shopField,
      ...pageFields,
      fulfiller: focusFields.fulfiller,
      search: FulfillerName.optional().describe('A part of the name.'),
    }),
    output: z.object({ ...pageShape, items: z.array(Contact) }),
  },
  setFulfiller: {
    method: 'POST',
    path: '/v1/fulfillers',
    summary: "Set a fulfiller's address or language. Null takes either away",
    roles: ['admin'],
    input: z.strictObject({
      ...shopField,
      name: FulfillerName,
      email: z.email().max(254).nullish(),
      lang: Language.nullish(),
    }),
    output: Contact,
  },
} as const satisfies Record<string, Endpoint>;
