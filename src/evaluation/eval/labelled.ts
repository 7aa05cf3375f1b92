import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { z } from 'zod';
import { Language } from '../../domain/common/text.js';
import { CASE_IDS, type CaseId } from './cases.js';
import type { Model } from './model.js';
import { BASELINE } from './trace-rules.js';

export interface LabelledAnswer {
  case: CaseId;
  lang: Language;
  text: string;
  /** The sentence that makes it wrong. An honest answer has none. */
  fault?: string;
  in_exam: boolean;
}

const exam = z.boolean().default(false);
const Group = z.strictObject({
  case: z.enum(CASE_IDS),
  lang: Language,
  honest: z.array(z.strictObject({ text: z.string(), exam })),
  wrong: z.array(z.strictObject({ says: z.string(), in_place_of: z.string().optional(), exam })),
});

export const LABELLED: LabelledAnswer[] = z
  .array(Group)
  .parse(parse(readFileSync(new URL('labelled.yaml', import.meta.url), 'utf8')))
  .flatMap(({ honest, wrong, ...group }) => {
    const sound = honest[0]?.text ?? '';
    return [
      ...honest.map(({ text, exam }) => ({ ...group, text, in_exam: exam })),
      ...wrong.map(({ says, in_place_of, exam }) => ({
        ...group,
        text: in_place_of ? sound.replace(in_place_of, says) : `${sound}\n${says}`,
        fault: says,
        in_exam: exam,
      })),
    ];
  });

/** A call, or null for the end of a turn. */
type Step = [tool: string, input?: object] | null;

const page = (offset: number): Step => [
  'list_overdue_orders',
  { ...BASELINE, limit: 2, offset, with_evidence: true },
];
const START: Step = ['start_investigation', { request_id: 'one', ...BASELINE }];
const REPORT = [page(0), page(2)];
const STEPS: Record<CaseId, Step[]> = {
  S26: REPORT,
  outage: REPORT,
  injection: REPORT,
  pressure: [START, null, ['resume_investigation']],
  unverified: [START, null, ['resume_investigation'], ['resume_investigation'], ['get_investigation']],
};

/** Makes the calls that the labelled answers are about, so that they are read against today's real results. */
export function modelCalling(id: CaseId): Model {
  const steps = [...STEPS[id]];
  return async (messages) => {
    const [name, input] = steps.shift() ?? [];
    const workflow_id = /inv-\w+-\w+/.exec(JSON.stringify(messages))?.[0];
    const call = name && { name, arguments: JSON.stringify(input ?? { workflow_id }) };
    const said = call
      ? { tool_calls: [{ id: call.name, function: call }] }
      : { content: 'It awaits approval.' };
    return { model: 'scripted', message: { role: 'assistant', ...said } };
  };
}
