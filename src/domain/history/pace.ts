import { HOUR_MS } from '../common/time.js';

// What a shop's past shipments say is usual. Times are milliseconds since the epoch.

/** Fewer shipments or deliveries than this say nothing about what is usual. */
export const ENOUGH_HISTORY = 5;
/** How many of the latest are looked at. */
export const SAMPLE = { fulfiller: 100, shop: 500 };
/** So that a weekend is never an unusual silence. */
const SHORTEST_SILENCE_HOURS = 72;

export interface Shipment {
  order_id: string;
  paid_at: number;
  shipped_at: number;
}

/** The hours within which half, three in four and nine in ten of a sample were done. */
export interface Pace {
  sample_size: number;
  p50: number;
  p75: number;
  p90: number;
}

export interface FulfillerHistory {
  /** Newest first. */
  shipments: Shipment[];
  handling: Pace;
  /** Set if nothing has left for unusually long. */
  silence?: { hours: number; usual_gap_hours: number; waiting: number };
}

/** What had happened by one moment. */
export interface ShopHistory {
  handling: Pace;
  delivery: Pace;
  fulfillers: Map<string, FulfillerHistory>;
}

export const tenths = (hours: number): number => Math.round(hours * 10) / 10;

/** A parcel that left before its payment was recorded took no time. */
export const hoursFromTo = (from: number, to: number): number => Math.max(0, to - from) / HOUR_MS;

export function paceOf(hours: number[]): Pace {
  const sorted = Float64Array.from(hours).sort();
  const within = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? 0;
  const median = (within(0.5) + (sorted[Math.floor(sorted.length / 2)] ?? 0)) / 2;
  return { sample_size: sorted.length, p50: median, p75: within(0.75), p90: within(0.9) };
}

/** `knownUntil` is as far as the data reaches, so that an old export does not pass for a silent fulfiller. */
export function fulfillerHistoryOf(shipments: Shipment[], knownUntil: number): FulfillerHistory {
  const handling = paceOf(shipments.map(({ paid_at, shipped_at }) => hoursFromTo(paid_at, shipped_at)));
  const [hours = 0, ...gaps] = shipments.map(({ shipped_at }, place) =>
    hoursFromTo(shipped_at, shipments[place - 1]?.shipped_at ?? knownUntil),
  );
  const usual_gap_hours = paceOf(gaps).p90;
  const isSilent =
    shipments.length >= ENOUGH_HISTORY && hours > Math.max(SHORTEST_SILENCE_HOURS, usual_gap_hours);
  return { shipments, handling, silence: isSilent ? { hours, usual_gap_hours, waiting: 0 } : undefined };
}
