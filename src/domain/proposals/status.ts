// This file imports nothing, because workflows import it, and each workflow in memory loads its own copy.

/** A proposal is `investigating` while it is put together, and `ticketing` while its approved items are sent. */
export const STATUSES = [
  'investigating',
  'awaiting_approval',
  'approved',
  'ticketing',
  'blocked',
  'completed',
  'unverified',
  'rejected',
  'no_action',
  'expired',
  'cancelled',
  'failed',
] as const;
export type Status = (typeof STATUSES)[number];

export const OPEN: readonly Status[] = [
  'investigating',
  'awaiting_approval',
  'approved',
  'ticketing',
  'blocked',
];

export const CANCELLABLE: readonly Status[] = ['investigating', 'awaiting_approval', 'approved', 'blocked'];

export const EXPIRABLE: readonly Status[] = ['awaiting_approval', 'approved', 'blocked'];

/** Closed without reaching its end. */
export const CUT_SHORT: readonly Status[] = ['expired', 'cancelled', 'failed'];

/** Whether it stays as it is until somebody acts. */
export function isResting({ status, auto_resume }: { status: Status; auto_resume: boolean }): boolean {
  return status === 'approved' ? !auto_resume : status !== 'investigating' && status !== 'ticketing';
}
