import type { EndpointName } from '../contract/index.js';
import type { Language } from '../domain/common/text.js';
import type { Guidance } from '../domain/reports/guidance.js';
import type { ItemFacts } from '../domain/reports/report.js';
import type { Shop } from '../domain/shops/shop.js';
import type { Context, Operation } from './context.js';
/** What add-ons do beside the core's operations. */
export const ADDED_OPERATIONS: {
  endpoints: Partial<{ [N in EndpointName]: Operation<N> }>;
  /** Run in each round of the reconciler. */
  reconcile: ((context: Context) => Promise<void>)[];
  /** Advice to show beside a report. */
  guidance?: (
    context: Context,
    shop: Shop,
    report: ItemFacts[],
    language: Language,
  ) => Promise<Guidance | null>;
} = { endpoints: {}, reconcile: [] };
