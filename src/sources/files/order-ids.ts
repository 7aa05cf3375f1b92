import { LOST_DIGITS, Refusal, type Rule, readId } from './values.js';

const AS_DECIMAL = new Refusal({ code: 'decimal_id' });

/** A spreadsheet keeps 15 digits of a number, and writes zeros for the rest. */
const KEPT_DIGITS = 15;
/** So many such zeros in a row are no chance. */
const TELLING_ZEROS = 8;

/** Reads one file's order ids. One long id may end in zeros, but if they all do, they were rounded. */
export function orderIdRule(): Rule<string> {
  const rounded = new Set<string>();
  let zeros = 0;
  let areIntact = false;

  function provesRounding(id: string): boolean {
    if (areIntact || id.length <= KEPT_DIGITS || !/^\d+$/.test(id)) return false;
    areIntact = Number(id.slice(KEPT_DIGITS)) > 0;
    if (areIntact) return false;
    if (zeros < TELLING_ZEROS && !rounded.has(id)) {
      rounded.add(id);
      zeros += id.length - KEPT_DIGITS;
    }
    return zeros >= TELLING_ZEROS;
  }

  return (cell) => {
    const id = readId(cell);
    if (id instanceof Refusal) return id;
    if (/^\d+\.0+$/.test(id)) return AS_DECIMAL;
    return provesRounding(id) ? LOST_DIGITS : id;
  };
}
