import { z } from 'zod';
import type { Caller } from '../domain/shops/access.js';

/** Anything but a form or a query, such as a JSON body, has no fields. */
const Sent = z.record(z.string(), z.union([z.string(), z.array(z.string())])).catch({});

export type Fields = Partial<Record<string, string>>;

/** Every name and value, in a form that can be sent again. */
export function entriesOf(sent: unknown): [string, string][] {
  return Object.entries(Sent.parse(sent)).flatMap(([name, values]) =>
    [values].flat().map((value): [string, string] => [name, value]),
  );
}

/** A form's or a query's fields. A browser sends a field left blank as empty text, which here means not given. */
export function fieldsOf(sent: unknown): Fields {
  return Object.fromEntries(entriesOf(sent).filter(([, value]) => value !== ''));
}

export function valuesOf(sent: unknown, name: string): string[] {
  return entriesOf(sent).flatMap(([each, value]) => (each === name ? value : []));
}

export function pagingOf({ offset }: Fields, limit: number): { limit: number; offset: number } {
  return { limit, offset: Number(offset ?? 0) };
}

/** For a field that holds JSON. Undefined where it does not. */
export function parseJson(field = ''): unknown {
  try {
    return JSON.parse(field);
  } catch {
    return undefined;
  }
}

/** What a form carries as `_by`, so that one which is held is offered to nobody else. */
export const authorOf = ({ person_id, member_id }: Caller): string => person_id ?? member_id;

/** Such a field is never kept, held or sent back to the browser. */
export const isSecretField = (name: string): boolean => /password|^token$|^code$/.test(name);

/** The `_form` of a page's filters. */
export const FILTERS = 'filters';
