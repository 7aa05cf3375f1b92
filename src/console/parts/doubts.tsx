import type { VNode } from 'preact';
import type { Output } from '../../contract/index.js';
import { ReasonError } from '../../domain/common/reasons.js';
import { requireRights } from '../../operations/index.js';
import { localPath, withQuery } from '../paths.js';
import type { ShopVisit } from '../visit.js';
import { Aside, Badge, Card } from './basics.js';
import { useShop } from './context.js';
import type { Choices } from './fields.js';
import { Form, IgnoreEnter, Input, Select } from './fields.js';
import { More } from './table.js';
export function TicketsInDoubt({ list }: { list: Output<'listTickets'> }): VNode | null {
  const { say, to, may } = useShop();
  if (list.total === 0) return null;
  const choices: Choices = [
    ['there', say.settle.found],
    ['missing', say.settle.missing],
  ];
  return (
    <Card id="in-doubt" title={say.settle.title}>
      <p class="muted">{say.settle.lead}</p>
      <Form class="stack" page={to.page('investigations')} action="settle">
        <IgnoreEnter />
        {list.items.map(({ ticket_id, order_id, workflow_id, desk, overdue_hours }) => (
          <fieldset class="row ends" aria-label={ticket_id}>
            <input type="hidden" name="order_id" value={order_id} />
            <p>
              <a href={to.investigation(workflow_id)}>{ticket_id}</a> <Aside>{desk}</Aside>{' '}
              {overdue_hours === null && <Badge>{say.settle.notLate}</Badge>}
            </p>
            {may('settleTicket') && (
              <>
                <Select
                  name={`said ${order_id}`}
                  label={say.settle.onDesk}
                  blank={say.settle.notLooked}
                  choices={choices}
                />
                <Input name={`id ${order_id}`} label={say.field.external_id} maxLength={200} />
              </>
            )}
          </fieldset>
        ))}
        {may('settleTicket') && (
          <div>
            <button type="submit" class="primary">
              {say.settle.submit}
            </button>
          </div>
        )}
      </Form>
      <More list={list} />
    </Card>
  );
}

/** An id that is typed says that the ticket is there. One refusal does not stop the others. */
export async function settleFrom({ ask, call, to, form, valuesOf }: ShopVisit): Promise<string> {
  requireRights(call, 'settleTicket');
  const answered = valuesOf('order_id').filter((id) => form[`said ${id}`] ?? form[`id ${id}`]);
  let [shown, refusal]: [string?, ReasonError?] = [];
  for (const order_id of answered) {
    const external_id = form[`id ${order_id}`]?.trim() || undefined;
    const on_desk = form[`said ${order_id}`] !== 'missing';
    try {
      if (external_id && !on_desk) throw new ReasonError('VALIDATION_FAILED', { code: 'id_not_wanted' });
      shown = (await ask('settleTicket', { order_id, on_desk, external_id })).workflow_id;
    } catch (thrown) {
      if (!(thrown instanceof ReasonError)) throw thrown;
      refusal ??= new ReasonError(
        thrown.code,
        { code: 'not_settled', order_id, because: thrown.reason },
        '',
        { fields: [`said ${order_id}`] },
      );
    }
  }
  if (refusal || !shown) throw refusal ?? new ReasonError('VALIDATION_FAILED', { code: 'nothing_said' });
  // While others are left, their form is the next thing to see.
  return answered.length < valuesOf('order_id').length
    ? withQuery(localPath(form._from), { done: 'saved' })
    : to.investigation(shown);
}
