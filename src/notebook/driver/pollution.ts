import type { Selectors } from './selectors.js';

const MOST_CONTROLS = 1;
const MOST_FEATURES = 3;

/** Says why a text looks like the page's buttons and not like an answer, if it does. */
export function pollutionOf(text: string, { controls, features }: Selectors['labels']): string | undefined {
  // Labels run together in scraped text, so no word boundary is asked for.
  const lower = text.toLowerCase().replace(/\s+/g, ' ');
  const mentions = (label: string): number => lower.split(label.toLowerCase()).length - 1;
  const controlCount = controls.reduce((sum, label) => sum + mentions(label), 0);
  if (controlCount > MOST_CONTROLS) return `it holds ${controlCount} labels of the page's controls`;
  // A true answer may speak of one feature many times.
  const featureCount = features.filter((label) => mentions(label) > 0).length;
  if (featureCount > MOST_FEATURES) return `it names ${featureCount} of NotebookLM's features`;
  return undefined;
}
