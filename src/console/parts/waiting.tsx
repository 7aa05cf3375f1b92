import type { ChaseSummary } from '../../domain/chases/chase.js';
import { ChaseTable, MessagesForHand } from './chases.js';
import { TicketsInDoubt } from './doubts.js';
// What waits for a person, as both Today and Approvals show it.

import type { VNode } from 'preact';
import type { Output } from '../../contract/index.js';
import type { Sweep } from '../../domain/investigations/sweep.js';
import type { Status } from '../../domain/proposals/status.js';
import type { ShopVisit } from '../visit.js';
import { Card } from './basics.js';
import { useVisit } from './context.js';
import { InvestigationTable } from './investigations.js';
import { More } from './table.js';

const NEEDS_A_HAND: Status[] = ['blocked', 'unverified', 'approved'];

/** Of each status. A sweep's own page decides all of its batches. */
const SHOWN = 20;

type Investigations = Pick<Output<'listInvestigations'>, 'items' | 'total'>;

interface Waits {
  undecided: Investigations;
  stuck: Investigations;
  inDoubt: Output<'listTickets'>;
  chases: ChaseSummary[];
  forHand: Output<'listMessages'>;
  lastSweep: Sweep | undefined;
}

export async function loadWaits({ ask }: ShopVisit): Promise<Waits> {
  async function having(statuses: Status[]): Promise<Investigations> {
    const lists = await Promise.all(
      statuses.map((status) => ask('listInvestigations', { status, limit: SHOWN })),
    );
    return {
      items: lists.flatMap(({ items }) => items),
      total: lists.reduce((sum, { total }) => sum + total, 0),
    };
  }
  const [asking, blocked, forHand, undecided, stuck, inDoubt, sweeps] = await Promise.all([
    ask('listChases', { status: 'awaiting_approval' }),
    ask('listChases', { status: 'blocked' }),
    ask('listMessages', { for_hand: true, limit: 3 }),
    having(['awaiting_approval']),
    having(NEEDS_A_HAND),
    ask('listTickets', { status: 'in_doubt', limit: 100 }),
    ask('listSweeps', { limit: 1 }),
  ]);
  return {
    undecided,
    stuck,
    inDoubt,
    chases: [...asking.items, ...blocked.items],
    forHand,
    lastSweep: sweeps.items[0],
  };
}

export function Waiting({ undecided, stuck, inDoubt, chases, forHand }: Waits): VNode {
  const { say } = useVisit();
  return (
    <>
      <Card flush id="waiting" title={say.inbox.waiting}>
        <InvestigationTable items={undecided.items} empty={chases.length === 0 && say.inbox.nothingWaits} />
        <More list={undecided} />
        <ChaseTable items={chases} />
      </Card>
      <MessagesForHand list={forHand} isFolded />
      <TicketsInDoubt list={inDoubt} />
      {stuck.total > 0 && (
        <Card flush id="stuck" title={say.inbox.stuck}>
          <InvestigationTable items={stuck.items} explains />
          <More list={stuck} />
        </Card>
      )}
    </>
  );
}
