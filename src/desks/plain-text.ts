import { oneLine } from '../domain/common/text.js';
import type { DeskTicket } from '../domain/tickets/desk-ticket.js';

/** Under the 64 KB that desks take, even where each character grows fivefold by being escaped. */
export const MOST_BODY_BYTES = 12_000;

/** Zendesk's `{{placeholders}}` and `{% tags %}`, and Redmine's `{{macros}}`, have no escape in common. */
export function withoutTemplates(text: string): string {
  return text.replace(/\{(?=[{%])/g, '｛');
}

/** One line in which whatever opens a tag, a template or a mention is its full-width twin. */
export function inert(text: string): string {
  return withoutTemplates(oneLine(text))
    .replaceAll('<', '＜')
    .replace(/(?<![A-Za-z0-9])@/g, '＠');
}

export function escapeHtml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** At most so many bytes of UTF-8, cut between characters. */
export function clipBytes(text: string, most: number): string {
  if (Buffer.byteLength(text) <= most) return text;
  const room = new Uint8Array(Math.max(0, most - Buffer.byteLength('…')));
  return `${text.slice(0, new TextEncoder().encodeInto(text, room).read)}…`;
}

/** One line of at most so many characters, with the ticket's id in it, as the page check looks for that. */
export function subjectOf({ subject, ticket_id }: DeskTicket, most: number): string {
  const clip = (text: string): string => {
    const characters = [...oneLine(text)];
    return characters.length > most ? `${characters.slice(0, most - 1).join('')}…` : characters.join('');
  };
  return clip(subject).includes(oneLine(ticket_id)) ? clip(subject) : clip(`${ticket_id} ${subject}`);
}
