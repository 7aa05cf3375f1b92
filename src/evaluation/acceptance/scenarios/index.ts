import type { Scenario } from '../stage.js';
import { INVESTIGATING } from './investigating.js';
import { OUTAGES } from './outages.js';
import { READING } from './reading.js';

/** S01 to S25, for vitest and for `shipwatch acceptance` alike. S26 needs a model. */
export const SCENARIOS: Scenario[] = [...READING, ...INVESTIGATING, ...OUTAGES].sort((a, b) =>
  a.id.localeCompare(b.id),
);
