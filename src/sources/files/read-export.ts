import type { FileFault } from '../../domain/imports/file-faults.js';
import type { ExportReading } from '../../domain/imports/import-summary.js';
import type { RowBatch } from '../../domain/imports/records.js';
import { type Fault, FileRefused, faultWithFlags, type Problem } from '../../domain/imports/refusal.js';
import { type ReadOptions, scanExport } from './scan.js';
import type { Spooled } from './spool.js';

const MAX_PROBLEMS = 10;
const MAX_UNKNOWN_WORDS = 20;

/**
 * Streams an export of any known format as batches of rows. A bad file may be refused after some batches have
 * been handed over, so stage them.
 */
export async function readExport(
  file: Spooled,
  options: ReadOptions,
  onBatch: (batch: RowBatch) => Promise<void>,
): Promise<ExportReading> {
  const problems: Problem[] = [];
  const unknownWords = new Map<string, Problem>();
  const isSound = (): boolean => problems.length + unknownWords.size === 0;

  function refusal(...last: Fault[]): FileRefused {
    const unknown = [...unknownWords.values()];
    const issues = [...unknown, ...problems].map((problem) => ({
      record: problem.record,
      field: problem.field,
      message: faultWithFlags(problem),
    }));
    return new FileRefused([...wordFaults(unknown), ...problems, ...last], { issues });
  }

  const reading = await scanExport(file, options, {
    async onBatch(batch) {
      if (isSound()) await onBatch(batch);
    },
    onProblem(problem) {
      const { code } = problem.fault;
      const key = `${code} ${problem.value ?? ''}`;
      if (code !== 'unknown_status' && code !== 'unknown_fulfillment') problems.push(problem);
      else if (!unknownWords.has(key)) unknownWords.set(key, problem);
      if (problems.length >= MAX_PROBLEMS || unknownWords.size >= MAX_UNKNOWN_WORDS)
        throw refusal({ code: 'stopped_reading' });
    },
  });
  if (!isSound()) throw refusal();
  return reading;
}

/** Names each unknown word once, with the first row that has it. */
function wordFaults(problems: Problem[]): FileFault[] {
  return (['status', 'fulfillment'] as const).flatMap((of) => {
    const words = problems
      .filter(({ fault }) => fault.code === `unknown_${of}`)
      .map(({ value, column, unit, position }) => ({
        word: value ?? '',
        column: column ?? '',
        unit,
        position,
      }));
    return words.length > 0 ? [{ code: 'unknown_words' as const, of, words }] : [];
  });
}
