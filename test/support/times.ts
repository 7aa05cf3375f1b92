import { DAY_MS, dayOf } from '../../src/domain/common/time.js';
export const hoursAgo = (hours: number) => new Date(Date.now() - hours * 3_600_000).toISOString();
export const daysAgo = (days: number) => hoursAgo(24 * days);
/** A day in the zone of the tests' shops. */
export const dayIn = (days: number) => dayOf(new Date(Date.now() + days * DAY_MS), 'Asia/Shanghai');
