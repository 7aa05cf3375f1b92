import { z } from 'zod';
import { parseInput } from '../domain/common/text.js';

const Sent = z.record(z.string(), z.union([z.string(), z.array(z.string())])).default({});

export type Fields = Partial<Record<string, string>>;

/** A form's or a query's fields. A browser sends a field left blank as empty text, which here means not given. */
export function fieldsOf(sent: unknown): Fields {
  const fields = Object.entries(parseInput(Sent, sent));
  return Object.fromEntries(
    fields.flatMap(([name, value]) => (typeof value === 'string' && value !== '' ? [[name, value]] : [])),
  );
}

/** Every value of a field that may repeat, such as a tick. */
export function valuesOf(sent: unknown, name: string): string[] {
  return [parseInput(Sent, sent)[name] ?? []].flat();
}

export function pagingOf(query: unknown, limit: number): { limit: number; offset: number } {
  return { limit, offset: Number(fieldsOf(query).offset ?? 0) };
}
