import type { Language } from '../common/text.js';
import { WORKLIST_WORDS } from '../words/worklist.js';
import type { PeriodResults } from './figures.js';
import { ResultFigure } from './figures.js';

export function resultLines(period: PeriodResults, before: PeriodResults, language: Language): string[] {
  const say = WORKLIST_WORDS[language];
  return [
    ...ResultFigure.options.map((figure) =>
      say.beside(say.figure[figure], `${period.counts[figure]}`, `${before.counts[figure]}`),
    ),
    say.beside(
      say.hoursToShip,
      `${period.median_hours_to_ship ?? '–'}`,
      `${before.median_hours_to_ship ?? '–'}`,
    ),
    say.resultsNote,
  ];
}
