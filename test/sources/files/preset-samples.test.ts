import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { platformPresets, readPresetFile } from '../../../src/sources/files/presets.js';
import { read } from './harness.js';

const clock = (time) => new Date(time).toISOString().slice(0, 19).replace('T', ' ');

/** What was read, in the terms of a preset's `answer`. */
function answerOf({ orders, lines, stock }) {
  const answer = {};
  for (const order of orders) {
    const { status, exemption, terms, stated_causes = [] } = order;
    const flags = ['partly_shipped', 'refund_requested'].filter((flag) => order[flag]);
    const values = Object.entries(order).map(([field, value]) => [
      field,
      typeof value === 'number' ? clock(value) : value,
    ]);
    const is = [status, ...flags, exemption, terms, ...stated_causes].filter(Boolean).join(' ');
    answer[order.order_id] = { ...Object.fromEntries(values), is };
  }
  for (const { order_id, sku, quantity } of lines.filter((line) => line.quantity > 0)) {
    const earlier = answer[order_id]?.to_ship;
    answer[order_id] = { ...answer[order_id], to_ship: `${earlier ? `${earlier}, ` : ''}${quantity} ${sku}` };
  }
  for (const { sku, available } of stock) answer[sku] = { available };
  return answer;
}

const EDITIONS = [...new Set(platformPresets().map(({ name }) => name))].flatMap((name) => {
  const file = readPresetFile(name);
  return Object.entries({ [file.language]: file, ...file.languages }).map(([language, edition]) => {
    const { known_by = file.known_by, headers, sample, answer } = edition;
    const { mapping } = platformPresets().find(
      (each) => each.name === name && `${each.known_by}` === `${known_by}`,
    );
    return { name, language, headers, mapping, sample, answer };
  });
});

test("the manual says what each preset's headers rest on, in each language", () => {
  const manual = readFileSync(new URL('../../../docs/mappings.md', import.meta.url), 'utf8');
  const listed = [...manual.matchAll(/^\| `([\w-]+)` \|[^|]*\| ([^|]+: [^|]+) \|[^|]*\|$/gm)].flatMap(
    ([, name, groups]) =>
      groups.split('; ').flatMap((group) => {
        const [headers, languages] = group.split(': ');
        return languages.split(', ').map((language) => `${name} ${language} ${headers}`);
      }),
  );
  expect(listed.sort()).toEqual(
    EDITIONS.map(({ name, language, headers }) => `${name} ${language} ${headers}`).sort(),
  );
});

describe.each(EDITIONS)('$name in $language', ({ name, mapping, sample, answer }) => {
  test('is known by its headers, and its sample gives its answer', async () => {
    const result = await read(sample);
    expect(result.preset).toBe(name);
    expect(answerOf(result)).toMatchObject(answer);
    expect(Object.keys(answerOf(result)).sort()).toEqual(Object.keys(answer).sort());
  });

  test("says nothing that a person's own mapping could not", async () => {
    const result = await read(sample, { ...mapping, preset: 'none' });
    expect(result.preset).toBeNull();
    expect(answerOf(result)).toEqual(answerOf(await read(sample)));
  });
});
