import { HOUR_MS } from '../domain/common/time.js';

/**
 * How long a `Retry-After` header asks us to wait, or undefined if it does not say. At most an hour, as some
 * servers send a Unix time there, which would stop the work for decades.
 */
export function retryAfterMs(header: string | null): number | undefined {
  if (header === null) return undefined;
  const ms = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.min(Math.max(Math.ceil(ms), 0), HOUR_MS);
}
