import { z } from 'zod';
import { StatedCause } from '../imports/records.js';
import { FulfilmentEvent, type OrderEvidence, type PaidOrder, StockLine } from './order.js';

export const FindingCode = z.enum([
  'warehouse_hold',
  'refund_requested',
  'low_stock',
  'partly_shipped',
  'unknown',
  ...StatedCause.options,
]);
export type FindingCode = z.infer<typeof FindingCode>;

export const Certainty = z.enum(['observed', 'possible', 'unknown']);
export type Certainty = z.infer<typeof Certainty>;

const Evidence = z.discriminatedUnion('kind', [
  StockLine.extend({ kind: z.literal('stock') }),
  FulfilmentEvent.extend({ kind: z.literal('event') }),
  z.object({
    kind: z.literal('order'),
    flag: z.enum(['refund_requested', 'partly_shipped', ...StatedCause.options]),
  }),
]);
export type Evidence = z.infer<typeof Evidence>;

export const FindingFacts = z.object({
  code: FindingCode,
  certainty: Certainty,
  evidence: z.array(Evidence),
});
export type FindingFacts = z.infer<typeof FindingFacts>;

/** Evidence that nobody has, and that a reader must not take for good news. */
export interface Gaps {
  no_lines: boolean;
  skus_without_stock: string[];
  no_event_data: boolean;
}

type Facts = OrderEvidence & Pick<PaidOrder, 'partly_shipped' | 'refund_requested' | 'stated_causes'>;

interface Detector {
  code: FindingCode;
  certainty: Certainty;
  /** False for a fact that says nothing about why the order waits. */
  explains: boolean;
  find: (facts: Facts) => Evidence[];
}

const flag =
  (name: 'refund_requested' | 'partly_shipped') =>
  (facts: Facts): Evidence[] =>
    facts[name] ? [{ kind: 'order', flag: name }] : [];

const statedByShop = (code: StatedCause): Detector => ({
  code,
  // Like any count of stock, an oversold line does not prove what held the order up.
  certainty: code === 'oversold' ? 'possible' : 'observed',
  explains: true,
  find: ({ stated_causes }) => (stated_causes?.includes(code) ? [{ kind: 'order', flag: code }] : []),
});

const DETECTORS: Detector[] = [
  { code: 'warehouse_hold', certainty: 'observed', explains: true, find: openHolds },
  { code: 'refund_requested', certainty: 'observed', explains: true, find: flag('refund_requested') },
  ...StatedCause.options.map(statedByShop),
  // Only possible: today's stock does not prove what held the order up.
  { code: 'low_stock', certainty: 'possible', explains: true, find: shortLines },
  { code: 'partly_shipped', certainty: 'observed', explains: false, find: flag('partly_shipped') },
];

function openHolds({ events }: Facts): Evidence[] {
  const sinceRelease = events.slice(events.findLastIndex(({ type }) => type === 'hold_released') + 1);
  return sinceRelease
    .filter(({ type }) => type === 'warehouse_hold')
    .map((event) => ({ kind: 'event', ...event }));
}

function shortLines({ lines }: Facts): Evidence[] {
  return lines
    .filter(({ available, quantity, net_of_orders }) => {
      return available !== null && quantity > 0 && available < (net_of_orders ? 0 : quantity);
    })
    .map((line) => ({ kind: 'stock', ...StockLine.parse(line) }));
}

export function findingsOf(facts: Facts): FindingFacts[] {
  const found = DETECTORS.map((detector) => ({ ...detector, evidence: detector.find(facts) })).filter(
    ({ evidence }) => evidence.length > 0,
  );
  const findings = found.map(({ code, certainty, evidence }) => ({ code, certainty, evidence }));
  if (found.some(({ explains }) => explains)) return findings;
  return [...findings, { code: 'unknown', certainty: 'unknown', evidence: [] }];
}

export function gapsOf({ lines, events }: OrderEvidence, shopHasEvents: boolean): Gaps {
  return {
    no_lines: lines.length === 0,
    skus_without_stock: lines.filter((line) => line.available === null).map((line) => line.sku),
    no_event_data: !shopHasEvents && events.length === 0,
  };
}
