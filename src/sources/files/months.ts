import { plainWords } from '../shared-words.js';

const LOCALES = ['en', 'es', 'es-PE', 'pt', 'de', 'fr', 'it', 'nl', 'id', 'ms', 'vi', 'th', 'zh', 'zh-Hant'];

/** Windows and eBay write March so in German. */
const OTHER_NAMES: [string, number][] = [['mrz', 3]];

let names: [name: string, month: number][] | undefined;

function monthNames(): [string, number][] {
  const formats = LOCALES.flatMap((locale) =>
    (['long', 'short'] as const).flatMap((month) =>
      // Some languages name a month differently beside its day.
      [undefined, 'numeric' as const].map(
        (day) => new Intl.DateTimeFormat(locale, { month, day, timeZone: 'UTC' }),
      ),
    ),
  );
  return formats.flatMap((format) =>
    Array.from({ length: 12 }, (_, index): [string, number] => {
      const name = format.formatToParts(Date.UTC(2026, index)).find(({ type }) => type === 'month');
      return [plainWords(name?.value ?? ''), index + 1];
    }),
  );
}

/** From 1. It is 0 for a word that is no month's name or its start, or that could be either of two months. */
export function monthOf(word: string): number {
  names ??= [...monthNames(), ...OTHER_NAMES];
  const key = plainWords(word);
  const whole = names.filter(([name]) => name === key);
  const fitting = whole.length > 0 || key.length < 3 ? whole : names.filter(([name]) => name.startsWith(key));
  const [month = 0, other] = new Set(fitting.map(([, each]) => each));
  return other ? 0 : month;
}
