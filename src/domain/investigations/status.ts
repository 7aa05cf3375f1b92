// Workflows import this file, so it imports nothing: each of our modules is loaded again for every workflow in memory.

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

export const EXPIRABLE: readonly Status[] = ['awaiting_approval', 'approved'];

/** Closed without reaching its end. */
export const CUT_SHORT: readonly Status[] = ['expired', 'cancelled', 'failed'];

/** Whether it stays as it is until somebody acts. */
export function isResting({ status, auto_resume }: { status: Status; auto_resume: boolean }): boolean {
  return status === 'approved' ? !auto_resume : status !== 'investigating' && status !== 'ticketing';
}
