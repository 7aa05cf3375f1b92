import type { Desk } from './desk.js';

/** Our own table. The ticket's row is the ticket, so there is nothing to send, and a repeat changes nothing. */
export const builtinDesk: Desk = {
  dropsRepeatsForMs: Number.POSITIVE_INFINITY,
  send: async () => ({ state: 'confirmed', external_id: null, url: null }),
  check: async () => 'The built-in desk needs no credentials.',
};
