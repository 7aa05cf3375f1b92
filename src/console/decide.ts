import { ShipwatchError } from '../domain/common/errors.js';
import type { Investigation } from '../domain/investigations/investigation.js';
import { fieldsOf, valuesOf } from './forms.js';
import type { Visit } from './visit.js';
import { CONSOLE_WORDS } from './words/index.js';

/** The orders that a form has ticked in one investigation. Each tick is named after its investigation. */
export const ticksOf = (form: unknown, workflowId: string): string[] => valuesOf(form, workflowId);

/** For a person, approving and opening the tickets are one step. */
export async function decideFrom(
  { ask, lang }: Visit,
  form: unknown,
  { workflow_id, decision }: { workflow_id: string; decision: string | undefined },
): Promise<Investigation> {
  const order_ids = decision === 'approve' ? ticksOf(form, workflow_id) : undefined;
  if (order_ids?.length === 0)
    throw new ShipwatchError('VALIDATION_FAILED', CONSOLE_WORDS[lang].decide.noTick);
  const decided = await ask('decide', { workflow_id, decision, order_ids, note: fieldsOf(form).note });
  if (decided.status !== 'approved' || decided.auto_resume) return decided;
  return { ...(await ask('resume', { workflow_id })), already_decided: decided.already_decided };
}
