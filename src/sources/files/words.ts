// How a file's headers and words are matched to a mapping's.

/** A header or status word without its case, spacing and punctuation. */
export function wordKey(word: string): string {
  const plain = word.normalize('NFKC').toLowerCase();
  return plain.replace(/[\s_\-,"=\u200b\ufeff]/g, '') || plain.trim();
}

/** Where a header has this name, given the header's keys. "Estado (2)" is the second of several called Estado. */
export function columnsNamed(keys: string[], name: string): number[] {
  const placesOf = (key: string): number[] => keys.flatMap((each, at) => (each === key ? [at] : []));
  const key = wordKey(name);
  const [, plain, nth] = (!keys.includes(key) && /^(.+)\((\d+)\)$/.exec(key)) || [];
  return plain ? placesOf(plain).slice(Number(nth) - 1, Number(nth)) : placesOf(key);
}

/** The names by which a person can tell the columns apart. */
export function distinctNames(header: string[]): string[] {
  const keys = header.map(wordKey);
  const seen = new Map<string, number>();
  return header.map((name, at) => {
    const key = keys[at] ?? '';
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return name === '' || keys.indexOf(key) === keys.lastIndexOf(key) ? name : `${name} (${seen.get(key)})`;
  });
}

/** Whether a word's key fits a pattern's, in which `*` stands for any text. */
export function fitsPattern(key: string, pattern: string): boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return key === pattern;
  if (!key.startsWith(first)) return false;
  let at = first.length;
  for (const part of middle) {
    const found = key.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return key.length - last.length >= at && key.endsWith(last);
}

/** A column holds few different words, and working out what one means is slow. */
export function remembering<T>(work: (word: string) => T): (word: string) => T {
  const known = new Map<string, T>();
  return (word) => {
    const remembered = known.get(word);
    if (remembered !== undefined) return remembered;
    const result = work(word);
    if (known.size < 1000) known.set(word, result);
    return result;
  };
}

/** Looks a word up among the meanings, of which the first that fits wins. A whole word comes before a pattern. */
export function meaningFinder<T>(meanings: Record<string, T>): (word: string) => T | undefined {
  const entries = Object.entries(meanings).map(([word, meaning]) => ({ pattern: wordKey(word), meaning }));
  return remembering((word) => {
    // WooCommerce's database puts "wc-" before each status.
    const keys = [wordKey(word), wordKey(word.trim().replace(/^wc-/i, ''))];
    const found =
      entries.find(({ pattern }) => keys.includes(pattern)) ??
      entries.find(({ pattern }) => keys.some((key) => fitsPattern(key, pattern)));
    return found?.meaning;
  });
}
