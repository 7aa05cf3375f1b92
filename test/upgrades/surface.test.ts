import { expect, test } from 'vitest';
import { startShipwatch, testLifetime } from '../support/harness.js';
import { breaches } from './facts.js';
import { readFixture, releases } from './releases.js';
import { routeFacts, surfaceOf, surfaceSettings } from './surface.js';

/** What the manual never showed, and is gone. CHANGELOG.md names each. */
const WITHDRAWN = /overdue\/search (-> (un)?ranked|<- query rank_at_most)/;

test('everything that a release offered is still offered', async () => {
  const lifetime = testLifetime();
  const surface = await surfaceOf(await startShipwatch(lifetime, await surfaceSettings(lifetime)));
  for (const release of releases()) {
    for (const [part, facts] of Object.entries(surface)) {
      const released = readFixture(release, `${part}.txt`)
        .trim()
        .split(/\r?\n/)
        .filter((fact) => !WITHDRAWN.test(fact));
      expect.soft(breaches(released, facts), `the ${part} of ${release}`).toEqual([]);
    }
  }
});

test.each([
  ['a field is removed', ['x -> id: string'], []],
  ['an output is retyped', ['x -> id: string'], ['x -> id: integer']],
  ['an output becomes optional', ['x -> id: string'], ['x -> id?: string']],
  ['an output becomes nullable', ['x -> id: string'], ['x -> id: null | string']],
  ['an output loses a value', ['x -> state: "a" | "b"'], ['x -> state: "a" | "c"']],
  ['an input becomes required', ['x <- id?: string'], ['x <- id: string']],
  ['a required input is added', ['x'], ['x', 'x <- id: string']],
  ['an input loses a value', ['x <- kind: "a" | "b"'], ['x <- kind: "a"']],
  ['a limit is lowered', ['x <- limit: integer(1..500)'], ['x <- limit: integer(1..100)']],
])('the comparison fails when %s', (_change, released, current) => {
  expect(breaches(released, current)).toHaveLength(1);
});

test('additions, wider inputs and surer outputs pass', () => {
  const released = [
    'x',
    'x <- kind: "a"',
    'x <- n: integer(1..5)',
    'x -> id?: null | string',
    'x -> state: "a"',
  ];
  const changed = ['x', 'x <- kind?: string', 'x <- n: number', 'x -> id: string', 'x -> state: "a" | "b"'];
  const added = [
    'x <- page?: object',
    'x <- page.size: integer',
    'x -> more: string',
    'y',
    'y <- id: string',
  ];
  expect(breaches(released, [...changed, ...added])).toEqual([]);
});

test('the facts do not depend on how the OpenAPI document is put together', () => {
  const thing = (id: object) => ({ type: 'object', properties: { id }, required: ['id'] });
  const documentOf = (status: string, schema: object) => ({
    paths: { '/x': { get: { responses: { [status]: { content: { 'application/json': { schema } } } } } } },
    components: { schemas: { Thing: thing({ type: ['string', 'null'] }) } },
  });
  const facts = ['GET /x', 'GET /x -> id: null | string'];
  expect(routeFacts(documentOf('2XX', thing({ anyOf: [{ type: 'string' }, { type: 'null' }] })))).toEqual(
    facts,
  );
  expect(routeFacts(documentOf('200', { $ref: '#/components/schemas/Thing' }))).toEqual(facts);
});
