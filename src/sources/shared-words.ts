import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { z } from 'zod';

const List = z.enum([
  'cash_on_delivery',
  'paid_first',
  'at_the_shop',
  'collected',
  'carried',
  'true',
  'false',
  'total',
  'cancelled',
  'about_status',
  'about_cancelling',
  'asked_for',
]);
type List = z.infer<typeof List>;

const LISTS = z
  .record(List, z.record(z.string(), z.array(z.string())))
  .parse(parse(readFileSync(new URL('shared-words.yaml', import.meta.url), 'utf8')));

/** In lower case, with no accents, and with one space between words. */
export const plainWords = (text: string): string =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
    .trim();

/** These scripts put no spaces between words. */
const UNSPACED = /[\p{Script=Han}\p{Script=Thai}]/u;

function patternOf(phrase: string): string {
  const pattern = phrase.replace(/[^*\s]+/g, plainWords).replaceAll('*', '\\S{0,30}');
  return UNSPACED.test(phrase) ? pattern : `(?<![a-z])${pattern}(?![a-z])`;
}

/** No name of a method or a column is longer, and a note may be very long. */
const LONGEST = 300;

function matcher(list: List, before: string, after: string): (text: string) => boolean {
  const phrases = Object.values(LISTS[list]).flat().map(patternOf);
  const pattern = new RegExp(`${before}(?:${phrases.join('|')})${after}`);
  return (text) => pattern.test(plainWords(text.slice(0, LONGEST)));
}

export const isWordFor = (list: List): ((text: string) => boolean) => matcher(list, '^', '$');
export const beginsWithWordFor = (list: List): ((text: string) => boolean) => matcher(list, '^', '');
export const holdsWordFor = (list: List): ((text: string) => boolean) => matcher(list, '', '');
