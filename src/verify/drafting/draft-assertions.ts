import { ShipwatchError } from '../../domain/common/errors.js';
import { plain, readNumber, toCheckedState, toDigits } from '../assertions/formats.js';
import { Locator, TEST_IDS, toPattern, toSteps } from '../assertions/locators.js';
import { Places, placesScript } from '../in-page/places.js';
import { foundBy, NOTHING, type Snapshot } from '../tabs/snapshot.js';
import type { Tab } from '../tabs/tab.js';

export interface DraftPage {
  tab: Tab;
  snapshot: Snapshot;
  id: string;
  /** The page is this record's own, so a locator need not name the id. */
  pathHasId: boolean;
}

export type DraftAssertion = Locator & {
  equals?: { name: string };
  checked?: { name: string };
  number?: true | { locale: string };
};

const namesId = (locator: Locator): boolean => JSON.stringify(locator).includes('{id}');

/** How a text shows the value, or `undefined` if it does not. */
function detectFormat(text: string, value: string): Pick<DraftAssertion, 'number'> | undefined {
  const digits = toDigits(value);
  // A number with leading zeros is a code.
  if (digits === undefined || /^0\d/.test(value)) return plain(text) === plain(value) ? {} : undefined;
  if (readNumber(text, 'en') === digits) return { number: true };
  return readNumber(text, 'de') === digits ? { number: { locale: 'de' } } : undefined;
}

function withIdAsField(found: unknown, id: string): Locator | undefined {
  const { data: locator } = Locator.safeParse(found);
  const wholeId = new RegExp(`(?<![\\p{L}\\p{N}])${toPattern(id, {})}(?![\\p{L}\\p{N}])`, 'u');
  return locator?.test_id ? { test_id: locator.test_id.replace(wholeId, '{id}') } : locator;
}

/** For each place that shows the value, the locators that find it and nothing else. */
async function findValue({ tab, snapshot, id, pathHasId }: DraftPage, value: string) {
  const script = placesScript({
    text: plain(value),
    idPattern: toPattern('{id}', { id }),
    testIds: TEST_IDS,
  });
  const inFrames = await Promise.all(
    snapshot.frameIds.map(async (frame) => Places.parse(await tab.run(frame, script))),
  );
  const places = [];
  for (const { text, locators: offered } of inFrames.flat()) {
    const format = detectFormat(text, value);
    if (!format) continue;
    const candidates = offered
      .flatMap((each) => withIdAsField(each, id) ?? [])
      .filter((each) => pathHasId || namesId(each));
    const probes = candidates.map((locator, index) => [index, { ...toSteps(locator, { id }), chars: 300 }]);
    const tried = await tab.snapshot(Object.fromEntries(probes));
    const locators = candidates.filter((_, index) => {
      const found = tried && foundBy(tried, index);
      return (
        found?.shown === 1 &&
        found.spellings.some((each) => plain(each.replaceAll('\u200b', '')) === plain(text))
      );
    });
    if (locators.length > 0) places.push({ format, locators });
  }
  return places;
}

/** A checkbox or a switch shows no text, so it is found by the value's name. */
async function draftSwitch(
  { tab, pathHasId }: DraftPage,
  name: string,
  value: string,
): Promise<DraftAssertion | undefined> {
  if (!pathHasId || !/^(true|false)$/.test(value)) return undefined;
  const locator = { label: name.replaceAll('_', ' ') };
  const tried = await tab.snapshot({ box: { ...toSteps(locator, {}), chars: 0 } });
  const { shown, states } = tried ? foundBy(tried, 'box') : NOTHING;
  return shown === 1 && states.some((state) => state === toCheckedState(value))
    ? { ...locator, checked: { name } }
    : undefined;
}

/** Gives `undefined` while the page does not show the value. Of several places, only its name can pick one. */
export async function draftAssertion(
  page: DraftPage,
  name: string,
  value: string,
): Promise<DraftAssertion | undefined> {
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const isNamed = ({ row: _, ...locator }: Locator): boolean =>
    letters(Object.values(locator).join()).includes(letters(name));
  const asSwitch = await draftSwitch(page, name, value);
  if (asSwitch) return asSwitch;
  const all = await findValue(page, value);
  // In a list of records, another record's row may show the same value.
  const own = all.filter(({ locators }) => locators.some(namesId));
  const listed =
    own.length > 0 ? own.map((place) => ({ ...place, locators: place.locators.filter(namesId) })) : all;
  const named = listed.filter(({ locators }) => locators.some(isNamed));
  const [place, ...others] = named.length > 0 ? named : listed;
  if (others.length > 0 && named.length === 0) {
    const choices = listed.map(({ locators }) => JSON.stringify(locators[0])).join(', ');
    throw new ShipwatchError(
      'VALIDATION_FAILED',
      `${value} shows in several places: ${choices}. Name the value after the one that you mean, in place of "${name}".`,
    );
  }
  const locator = place?.locators.find(isNamed) ?? place?.locators[0];
  return locator && { ...locator, equals: { name }, ...place?.format };
}

/** What proves that the page is this record's: its row, or its id in a heading or in the text. */
export async function draftReady(
  { tab, id }: DraftPage,
  [first]: DraftAssertion[],
): Promise<Locator | undefined> {
  if (!first) return undefined;
  const { equals: _equals, checked: _checked, number: _number, column: _column, ...locator } = first;
  // A copy, since YAML writes an object that is used twice as an alias.
  if (namesId(locator)) return structuredClone(locator);
  const proofs: Locator[] = [
    { role: 'heading', with_text: '{id}' },
    { role: 'main', with_text: '{id}' },
  ];
  const tried = await tab.snapshot(
    Object.fromEntries(proofs.map((proof, index) => [index, { ...toSteps(proof, { id }), chars: 0 }])),
  );
  return proofs.find((_, index) => tried && foundBy(tried, index).shown > 0) ?? structuredClone(locator);
}
