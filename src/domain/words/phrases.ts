import type { Language } from '../common/text.js';

/** English, then Chinese. Side by side, so that neither can be left out. */
export type Phrase = [string, string];

export interface Phrases {
  [name: string]: Phrase | ((...facts: never[]) => Phrase) | Phrases;
}

/** A table of phrases in one language. */
export type Said<T> = T extends Phrase
  ? string
  : T extends (...facts: infer Facts) => Phrase
    ? (...facts: Facts) => string
    : { [Name in keyof T]: Said<T[Name]> };

function choose(entry: Phrases[string], place: 0 | 1): unknown {
  if (Array.isArray(entry)) return entry[place];
  if (typeof entry === 'function') return (...facts: never[]) => entry(...facts)[place];
  return Object.fromEntries(Object.entries(entry).map(([name, each]) => [name, choose(each, place)]));
}

export function inEachLanguage<T extends Phrases>(phrases: T): Record<Language, Said<T>> {
  // The compiler cannot follow a walk through a table of any depth.
  return { en: choose(phrases, 0) as Said<T>, 'zh-CN': choose(phrases, 1) as Said<T> };
}
