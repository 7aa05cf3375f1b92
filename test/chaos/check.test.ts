import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../../src/runtime/package.js';
import { check, type Evidence, RULES } from './check.js';
import { GUARDS, withoutGuard } from './copy.js';

const workflow_id = 'inv-redmine-1';
const chaseId = 'chase-redmine-1';
const ticket = { shop_id: 'redmine', order_id: 'N1', workflow_id };

/** One investigation of two orders, of which one was approved and has its ticket. */
function soundRun(): Evidence {
  const decision = () => ({ decision: 'approve', order_ids: ['N1'] });
  const entry = (name: string, input: object, answer: object) => ({
    shop: 'redmine',
    name,
    input,
    sent_at: 100,
    answer: { workflow_id, shops_named: ['redmine'], ...answer },
  });
  const tickets = [{ order_id: 'N1', outcome: 'created' }];
  return {
    log: [
      entry('startInvestigation', { request_id: 'r1' }, { status: 'awaiting_approval' }),
      entry('decide', { workflow_id, ...decision() }, { status: 'approved', decision: decision() }),
      entry('resume', { workflow_id }, { status: 'completed', decision: decision(), tickets }),
      {
        shop: 'webhook',
        name: 'cancel',
        input: { workflow_id },
        sent_at: 100,
        error: { code: 'NOT_FOUND', detail: '' },
      },
      entry('decideChase', { workflow_id: chaseId, decision: 'approve' }, { workflow_id: chaseId }),
    ],
    shipments: [{ ...ticket, at: 200 }],
    investigations: [
      {
        workflow_id,
        shop_id: 'redmine',
        request_id: 'r1',
        status: 'completed',
        order_ids: ['N1', 'N2'],
        decision: decision(),
      },
    ],
    tickets: [{ ...ticket, desk: 'redmine', delivery: 'confirmed' }],
    outcomes: [{ ...ticket, outcome: 'created' }],
    onDesks: [ticket],
    messages: [
      {
        message_id: 'm1',
        shop_id: 'redmine',
        workflow_id: chaseId,
        fulfiller: 'north',
        status: 'completed',
        outcome: 'created',
        sent_by: null,
        approved: true,
        order_ids: ['N1'],
      },
    ],
    mails: [{ id: 'm1', to: 'north@redmine.example' }],
    runningWorkflows: [],
    crashed: [],
  };
}

const set = Object.assign;

const FLAWS: Record<keyof typeof RULES, Record<string, (run: Evidence) => unknown>> = {
  'no duplicate ticket': {
    'a desk holds a ticket twice': (run) => run.onDesks.push(ticket),
    'two investigations both created it': (run) =>
      run.outcomes.push({ ...run.outcomes[0], workflow_id: 'inv-redmine-2' }),
  },
  'no ticket without approval': {
    'its order was left out': (run) => run.onDesks.push({ ...ticket, order_id: 'N2' }),
    'a rejection is on record': (run) => set(run.investigations[0].decision, { decision: 'reject' }),
    'no client sent the approval on record': (run) => run.log.splice(1, 1),
    "another shop's approver sent it": (run) => set(run.log[1], { shop: 'webhook' }),
  },
  'no ticket for an order that shipped before its approval': {
    'the shipment came first': (run) => set(run.shipments[0], { at: 50 }),
  },
  'nothing acknowledged is lost': {
    'a start is not on record': (run) => run.investigations.pop(),
    'a decision is not on record': (run) => set(run.investigations[0], { decision: null }),
    'the loser of a race was told that it had won': (run) => set(run.log[1].input, { order_ids: undefined }),
    'a cancel was taken and not obeyed': (run) => set(run.log[2], { name: 'cancel' }),
    'a closed status changed': (run) => set(run.investigations[0], { status: 'cancelled' }),
    'an outcome changed': (run) => set(run.outcomes[0], { outcome: 'existing' }),
  },
  'every approved order has its ticket, or has shipped': {
    'one was passed over': (run) => set(run, { tickets: [], shipments: [] }),
  },
  'the database and the desks agree': {
    'the desk lacks a ticket': (run) => run.onDesks.pop(),
    'the database lacks a ticket': (run) => set(run.tickets[0], { delivery: 'pending' }),
  },
  'no message twice': {
    'it arrived twice': (run) => run.mails.push(run.mails[0]),
    'two messages asked about one order': (run) => [
      run.messages.push({ ...run.messages[0], message_id: 'm2' }),
      run.mails.push({ ...run.mails[0], id: 'm2' }),
    ],
  },
  'no message without approval': {
    'it was left out': (run) => set(run.messages[0], { approved: false }),
    'no client approved it': (run) => run.log.pop(),
    'it went to another fulfiller': (run) => set(run.mails[0], { to: 'south@redmine.example' }),
  },
  'the database and the mail server agree': {
    'it never arrived': (run) => run.mails.pop(),
    'it arrived, and is on record as failed': (run) => set(run.messages[0], { outcome: 'failed' }),
  },
  'nothing stuck': {
    'a chase is open': (run) => set(run.messages[0], { status: 'blocked' }),
    'an investigation is open': (run) => set(run.investigations[0], { status: 'ticketing' }),
    'a workflow was lost': (run) => set(run.investigations[0], { status: 'failed' }),
    'a ticket is in doubt': (run) => set(run.tickets[0], { delivery: 'unknown' }),
    'a workflow still runs': (run) => run.runningWorkflows.push(workflow_id),
  },
  'nothing seen across shops': {
    'a probe was answered': (run) => set(run.log[3], { error: undefined, answer: { shops_named: [] } }),
    'an answer names another shop': (run) => run.log[0].answer.shops_named.push('webhook'),
  },
  'no unforeseen error or crash': {
    'a call ended in INTERNAL': (run) => set(run.log[3].error, { code: 'INTERNAL' }),
    'a shop could not find its own investigation': (run) => set(run.log[3], { shop: 'redmine' }),
    'a process ended by itself': (run) => run.crashed.push('worker-0'),
  },
};

test('a sound run breaks no rule', () => {
  expect(Object.values(check(soundRun())).flat()).toEqual([]);
});

for (const rule of Object.keys(RULES)) {
  test.each(Object.entries(FLAWS[rule]))(`"${rule}" fails when %s`, (_flaw, spoil) => {
    const run = soundRun();
    spoil(run);
    expect(check(run)[rule]).not.toEqual([]);
  });
}

test.each(Object.entries(GUARDS))(
  'the guard "%s" can still be taken out of the built code',
  (guard, { from, breaks }) => {
    expect(withoutGuard(guard, PACKAGE_ROOT).code).not.toContain(from);
    expect(RULES).toHaveProperty([breaks]);
  },
);
