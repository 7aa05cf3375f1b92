import { z } from 'zod';
import type { ShipwatchError } from '../domain/common/errors.js';
import { isCoreErrorCode } from '../domain/common/errors.js';
import { ReasonError, sayReason } from '../domain/common/reasons.js';
import { FileRefused, sayFault } from '../domain/imports/refusal.js';
import { StatusRefusal } from '../domain/investigations/investigation.js';
import type { Visit } from './visit.js';

const WrongFields = z.object({ fields: z.array(z.string()) });

export const wrongFieldsOf = (problem?: ShipwatchError): string[] =>
  WrongFields.safeParse(problem?.extra).data?.fields ?? [];

/** A table's entry for a key that came from outside. */
export const entryOf = (table: Record<string, string>, key = ''): string | undefined =>
  Object.hasOwn(table, key) ? table[key] : undefined;

/** An error's own message is for agents and terminals, so a page words it afresh from its code and facts. */
export function messageFor(
  problem: ShipwatchError,
  { say, words, lang }: Pick<Visit, 'say' | 'words' | 'lang'>,
): string {
  if (problem instanceof ReasonError) return sayReason(problem.reason, lang);
  if (problem instanceof FileRefused) return problem.faults.map((fault) => sayFault(fault, lang)).join(' ');
  const status = StatusRefusal.safeParse(problem.extra).data?.investigation_status;
  if (status) return say.error.wrongStatus(words.status[status]);
  const labels = wrongFieldsOf(problem).flatMap((name) => entryOf(say.field, name) ?? []);
  return labels.length > 0
    ? say.error.wrongFields(labels)
    : say.errorCode[isCoreErrorCode(problem.code) ? problem.code : 'INTERNAL'];
}
