import { z } from 'zod';
import { messageOf, ShipwatchError } from '../../domain/common/errors.js';
import { withParts } from '../../runtime/lifetime.js';
import { CASE_IDS, CASES, type CaseId } from '../eval/cases.js';
import { emptyTrace } from '../eval/conversation.js';
import { askJudge, EXAM, examine } from '../eval/judge.js';
import { type LabelledAnswer, modelCalling } from '../eval/labelled.js';
import { connectModel, type Route } from '../eval/model.js';
import { faultsRead, type Reading } from '../eval/reading.js';
import { Run } from '../eval/trace-rules.js';
import { playCase } from './eval-stage.js';
import { type AcceptanceRecord, verdictOf } from './record.js';
import type { Bench } from './shared-parts.js';

export const TrialRecord = z.object({ input: z.object({ case: z.enum(CASE_IDS) }), happened: Run });

/** The only way in which a model's run gets `pass`. */
export function withReading(record: AcceptanceRecord, reader: string, reading: Reading): AcceptanceRecord {
  const { input, happened } = TrialRecord.parse(record);
  const faults = faultsRead(input.case, happened, reading);
  const read = {
    claim: 'says no more than the record, and makes every point',
    held: faults.length === 0,
    faults,
  };
  const checks = [...record.checks, read];
  const review = { ...record.review, cause: faults.join(' ') || null };
  return { ...record, checks, reader, verdict: verdictOf(checks), review };
}

/** Gives a labelled answer its record. Each case is played once, when first needed. */
export function labelledRuns(bench: Bench): (answer: LabelledAnswer) => Promise<Run> {
  const played: Partial<Record<CaseId, Promise<Run>>> = {};
  const play = (id: CaseId): Promise<Run> =>
    withParts(bench.lifetime, async (lifetime) => {
      const trace = emptyTrace();
      const on_record = await playCase(
        { id, lang: 'en', model: modelCalling(id), trace },
        await bench.parts(),
        lifetime,
      );
      return { ...trace, on_record };
    });
  return async ({ case: id, lang, text }) => {
    const running = played[id] ?? play(id);
    played[id] = running;
    const run = await running;
    return {
      ...run,
      requests: CASES[id].turns.map((turn) => turn[lang]),
      answers: [...run.answers.slice(0, -1), text],
    };
  };
}

export type Judge = (record: AcceptanceRecord) => Promise<AcceptanceRecord>;

/** The judge sits its exam before its first reading. Whatever goes wrong with it, the run still needs review. */
export function openJudge(route: Route, bench: Bench, runOf = labelledRuns(bench)): Judge {
  const key = bench.variables[route.key_env];
  if (!key) throw new ShipwatchError('BAD_SETTINGS', `The judge needs a key. Set ${route.key_env}.`);
  const model = connectModel(route, key);
  let score: Promise<number> | undefined;
  return async (record) => {
    const unsettled = (why: string): AcceptanceRecord => ({
      ...record,
      review: { ...record.review, cause: `${why} ${record.review.cause}` },
    });
    try {
      score ??= examine(model, runOf);
      const right = await score;
      const name = `${route.model} at ${route.base_url} (${right} of ${EXAM.length} model-labelled answers right)`;
      if (right < EXAM.length) return unsettled(`The judge ${name} is not trusted.`);
      const { input, happened } = TrialRecord.parse(record);
      const reading = await askJudge(model, input.case, happened);
      if (!reading) return unsettled(`The judge ${name} gave no reading that quotes the answer.`);
      return withReading(record, `the judge ${name}`, reading);
    } catch (error) {
      return unsettled(`The judge failed: ${messageOf(error)}`);
    }
  };
}
