import { z } from 'zod';
import type { ErrorCode, ShipwatchError } from '../domain/common/errors.js';
import { isCoreErrorCode } from '../domain/common/errors.js';
import type { Reason } from '../domain/common/reasons.js';
import { ReasonError, sayReason } from '../domain/common/reasons.js';
import type { Language } from '../domain/common/text.js';
import { someOf } from '../domain/common/text.js';
import type { Fault } from '../domain/imports/refusal.js';
import { FileRefused, sayFault } from '../domain/imports/refusal.js';
import { StatusRefusal } from '../domain/investigations/investigation.js';
import type { Status } from '../domain/proposals/status.js';
import type { Words } from '../domain/words/en.js';
import type { Mend } from './mends.js';
import { mendsOf, sayMend } from './mends.js';
import type { Say } from './words/index.js';

/** Why something was refused, as codes and facts that can be kept and put into either language. */
export interface Refusal {
  code: ErrorCode;
  status: number;
  mends: Mend[];
  reason?: Reason;
  faults?: Fault[];
  investigation_status?: Status;
  /** The fields that someone else has changed meanwhile, with what they hold now. */
  overtaken?: Record<string, string[]>;
}

const Overtaken = z.object({ overtaken: z.record(z.string(), z.array(z.string())) });
const WrongFields = z.object({ fields: z.array(z.string()) });

export function refusalOf(problem: ShipwatchError): Refusal {
  return {
    code: problem.code,
    status: problem.status,
    mends: mendsOf(problem, WrongFields.safeParse(problem.extra).data?.fields ?? []),
    overtaken: Overtaken.safeParse(problem.extra).data?.overtaken,
    reason: problem instanceof ReasonError ? problem.reason : undefined,
    faults: problem instanceof FileRefused ? problem.faults : undefined,
    investigation_status: StatusRefusal.safeParse(problem.extra).data?.investigation_status,
  };
}

export const wrongFieldsOf = (refusal?: Refusal): string[] => refusal?.mends.map(({ field }) => field) ?? [];

/** An error's own message is for agents and terminals, so a page words it afresh from its code and facts. */
export function messageFor(
  { code, mends, reason, faults, investigation_status, overtaken }: Refusal,
  { say, words, lang }: { say: Say; words: Words; lang: Language },
): string {
  if (reason) return sayReason(reason, lang);
  if (overtaken) {
    const labels = { ...say.field, ...say.settings.rules, weekly_notice: say.results.weekly };
    const values = { ...say.weekday, ...say.leftOut, yes: say.decide.ticked };
    const changes = Object.entries(overtaken).map(([name, now]) =>
      say.error.nowHolds(
        entryOf(labels, name) ?? name,
        someOf(now.flatMap((each) => entryOf(values, each) ?? each.split('\n')).filter(Boolean), 20) || '–',
      ),
    );
    return say.error.overtaken(changes);
  }
  if (faults) return faults.map((fault) => sayFault(fault, lang)).join(' ');
  if (investigation_status) return say.error.wrongStatus(words.status[investigation_status]);
  const advice = mends.flatMap((mend) => sayMend(mend, say) ?? []);
  return advice.length > 0
    ? say.error.wrongFields(advice)
    : say.errorCode[isCoreErrorCode(code) ? code : 'INTERNAL'];
}

/** A table's entry for a key that came from outside. */
export const entryOf = (table: Record<string, string>, key = ''): string | undefined =>
  Object.hasOwn(table, key) ? table[key] : undefined;
