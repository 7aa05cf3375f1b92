import type { ShipwatchError } from '../domain/common/errors.js';
import type { Reason } from '../domain/common/reasons.js';
import type { DeskRef, DeskTicket } from '../domain/tickets/desk-ticket.js';

export type Delivery =
  | ({ state: 'confirmed' } & DeskRef)
  /** This request opened no ticket. An earlier one still may have. */
  | { state: 'refused'; error: ShipwatchError }
  | { state: 'unknown'; reason: Reason; retry_after_ms?: number };

/** What a page check needs to know about a ticket's page on the desk. */
export interface DeskPage {
  origin: string;
  path: string;
  ready: string;
  /** Matches one element, whose text holds the ticket's id. */
  subject_selector: string;
  sign_in_path: string;
}

export interface Desk {
  /** For how long after the first send the desk itself drops a repeat. */
  dropsRepeatsForMs: number;
  /** Tries once, and never throws for the network or the credentials. */
  send(ticket: DeskTicket, signal: AbortSignal): Promise<Delivery>;
  /** Null only when the desk has answered that it has none. */
  lookUp?(ticket: DeskTicket, signal: AbortSignal): Promise<DeskRef | null>;
  /** Tries the credentials without creating anything, and says what that showed. */
  check(): Promise<string>;
  page?(externalId: string): DeskPage;
}
