import { distance } from 'fastest-levenshtein';

/** Two names are the same if they differ only in letter case, width or spacing. */
export const foldName = (name: string): string =>
  name.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();

/** The known spelling of a name. */
export function findName(name: string, known: string[]): string | undefined {
  return known.includes(name) ? name : known.find((each) => foldName(each) === foldName(name));
}

/** Those that hold the name come first, since people type the start of a long one. */
export function nearestNames(name: string, known: string[]): string[] {
  const typed = foldName(name);
  return known
    .map((each) => ({ each, apart: foldName(each).includes(typed) ? 0 : distance(typed, foldName(each)) }))
    .sort((a, b) => a.apart - b.apart)
    .slice(0, 3)
    .map(({ each }) => each);
}
