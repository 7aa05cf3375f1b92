import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { ShipwatchError } from '../../domain/common/errors.js';
import { briefOf, type Reading } from '../eval/reading.js';
import { TrialRecord, withReading } from './readers.js';
import { type AcceptanceRecord, VERDICTS } from './record.js';
import { wholeOf } from './run-eval.js';
import { type Summary, saveRecords } from './save-records.js';

const Marks = z.object({
  scenario: z.string().regex(/^[\w-]+$/),
  run_at: z.string(),
  verdict: z.enum(VERDICTS),
});
const Saved = z.custom<AcceptanceRecord>((value) => Marks.safeParse(value).success);

function recordIn(file: string): AcceptanceRecord | undefined {
  try {
    return Saved.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return undefined;
  }
}

/** Has a person read one record's runs, and writes it and its folder's page again. */
export async function reviewFile(
  file: string,
  person: string,
  read: (brief: string) => Promise<Reading>,
): Promise<Summary> {
  const record = recordIn(file);
  if (!record)
    throw new ShipwatchError(
      'VALIDATION_FAILED',
      `${file} is no record. Name a file that \`shipwatch eval\` wrote.`,
    );
  const parts = z.array(Saved).safeParse(record.happened).data;
  const runs = parts ?? [record];
  if (!runs.some(({ verdict }) => verdict === 'needs_review'))
    throw new ShipwatchError(
      'WRONG_STATUS',
      `Its verdict is ${record.verdict}, so there is nothing to review.`,
    );

  const settled: AcceptanceRecord[] = [];
  for (const run of runs) {
    const trial = run.verdict === 'needs_review' && TrialRecord.parse(run);
    settled.push(
      trial ? withReading(run, person, await read(briefOf(trial.input.case, trial.happened))) : run,
    );
  }
  const reviewed = { ...record, ...(parts ? wholeOf(settled) : settled[0]) };

  const folder = dirname(resolve(file));
  const others = readdirSync(folder)
    .flatMap((name) => recordIn(join(folder, name)) ?? [])
    .filter(({ scenario }) => scenario !== record.scenario);
  const all = [...others, reviewed].sort((a, b) => a.run_at.localeCompare(b.run_at));
  return saveRecords(folder, all, () => {});
}
