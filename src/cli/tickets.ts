import { type Command, Option } from 'commander';
import { allPages } from '../client/client.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { shortTime } from '../domain/common/time.js';
import { Ticket } from '../domain/tickets/ticket.js';
import { type CommonOptions, clientOf, shopCommand } from './command.js';
import { showResult } from './investigations.js';
import { show, table } from './output.js';

async function list(options: CommonOptions & { status?: Ticket['status'] }): Promise<void> {
  const { shop, status } = options;
  const items = await allPages((page) =>
    clientOf(options, 'agent')('listTickets', { shop, status, ...page }),
  );
  const rows = items.map((item) => [
    item.ticket_id,
    item.status,
    item.approver,
    shortTime(item.created_at),
    item.url ?? '',
  ]);
  show(options, { total: items.length, items }, () =>
    rows.length > 0 ? table(['ticket', 'status', 'approver', 'opened', ''], rows) : 'No tickets.',
  );
}

async function settle(
  order_id: string,
  options: CommonOptions & { found?: string; sendAgain?: boolean },
): Promise<void> {
  const { shop, found, sendAgain } = options;
  if (!found === !sendAgain)
    throw new ShipwatchError('VALIDATION_FAILED', 'Look on the desk, then give --found ID or --send-again.');
  const asked = { shop, order_id, on_desk: !sendAgain, external_id: found };
  showResult(options, await clientOf(options, 'approver')('settleTicket', asked));
}

export function addTicketCommands(program: Command): void {
  shopCommand(program, 'tickets', 'list tickets')
    .addOption(
      new Option('--status <status>', 'only those with this status').choices(Ticket.shape.status.options),
    )
    .action(list);
  shopCommand(program, 'settle <order>', "say whether the desk has an order's ticket that is in doubt")
    .option('--found <id>', 'it is there, with this id')
    .option('--send-again', 'it is not there: send it again, if it is still wanted')
    .action(settle);
}
