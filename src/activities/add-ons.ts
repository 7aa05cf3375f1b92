import type { ItemFacts } from '../domain/reports/report.js';
import type { Shop } from '../domain/shops/shop.js';
import type { Dependencies } from './dependencies.js';
/** What add-ons do beside the core's activities. */
export const ADDED_ACTIVITIES: {
  /** Short steps that their workflows run on the main queue. */
  steps: Record<string, (dependencies: Dependencies, ...input: never[]) => Promise<unknown>>;
  afterReport: ((dependencies: Dependencies, shop: Shop, report: ItemFacts[]) => Promise<void>)[];
  tidyUp: ((dependencies: Pick<Dependencies, 'db' | 'settings'>) => Promise<void>)[];
} = { steps: {}, afterReport: [], tidyUp: [] };
