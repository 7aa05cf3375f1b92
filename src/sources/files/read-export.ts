import type { Readable } from 'node:stream';
import { ShipwatchError } from '../../domain/common/errors.js';
import type { ExportReading } from '../../domain/imports/export-format.js';
import type { RowBatch } from '../../domain/imports/records.js';
import { UNKNOWN_STATUS } from './field-rules.js';
import { describeProblem, type Problem } from './row-reader.js';
import { type ReadOptions, scanExport } from './scan.js';

const MAX_PROBLEMS = 10;
const MAX_UNKNOWN_WORDS = 20;

/**
 * Streams an export of any known format as batches of rows. A bad file may be refused after some batches have
 * been handed over, so stage them. `input` is left open on a refusal.
 */
export async function readExport(
  input: Readable,
  options: ReadOptions,
  onBatch: (batch: RowBatch) => Promise<void>,
): Promise<ExportReading> {
  const problems: Problem[] = [];
  const unknownWords = new Map<string | null, Problem>();
  const isSound = (): boolean => problems.length + unknownWords.size === 0;

  function refusal(more: boolean): ShipwatchError {
    const lines = problems.map(describeProblem);
    if (unknownWords.size > 0) lines.unshift(describeUnknown([...unknownWords.values()]));
    if (more) lines.push('Reading stopped here; there may be more.');
    const issues = [...unknownWords.values(), ...problems].map((problem) => ({
      record: problem.record,
      field: problem.field,
      message: describeProblem(problem),
    }));
    return new ShipwatchError('VALIDATION_FAILED', lines.join('\n'), { issues });
  }

  const reading = await scanExport(input, options, {
    async onBatch(batch) {
      if (isSound()) await onBatch(batch);
    },
    onProblem(problem) {
      if (problem.reason !== UNKNOWN_STATUS.reason) problems.push(problem);
      else if (!unknownWords.has(problem.value)) unknownWords.set(problem.value, problem);
      if (problems.length >= MAX_PROBLEMS || unknownWords.size >= MAX_UNKNOWN_WORDS) throw refusal(true);
    },
  });
  if (!isSound()) throw refusal(false);
  return reading;
}

function describeUnknown(problems: Problem[]): string {
  const words = problems.map(
    ({ value, place, column }) => `${value} (${place.toLowerCase()}, column "${column}")`,
  );
  return `Unknown status: ${words.join(', ')}. Say what each means with --status WORD=STATUS, where STATUS is unpaid, paid, shipped or cancelled.`;
}
