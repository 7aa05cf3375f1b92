import { z } from 'zod';
import { Duration } from '../domain/common/duration.js';
import { After } from '../domain/page-checks/after.js';
import { ElementState, Intended } from '../domain/page-checks/verification.js';
import { DateFormat, MoneyFormat, NumberFormat } from './assertions/formats.js';
import { Locator, locatorFields, locatorProblem } from './assertions/locators.js';
import { Path, Site } from './site.js';

const Text = z.string().min(1);

export const StoreKey = z.enum(['order.status', 'order.amount', 'order.paid_at', 'ticket.id']);
export type StoreKey = z.output<typeof StoreKey>;

const ReadUrl = z.strictObject({
  name: Text,
  url: z.string().regex(/^https?:\/\/[^/{}@]+\//, 'Give an http(s) URL, with {id} only after the host'),
  pointer: z.string().regex(/^(\/.*)?$/, 'Give a JSON pointer, such as /price'),
  token_env: Text.optional(),
  /** By header, the variable that holds its whole value. */
  headers_env: z.record(z.string().regex(/^[\w-]+$/), Text).optional(),
});
export type ReadUrl = z.output<typeof ReadUrl>;

const Constant = z.union([z.string(), z.number()]);
const NamedValue = z.union(
  [
    z.strictObject({ name: Text, value: Constant }),
    z.strictObject({ name: Text, store: StoreKey }),
    ReadUrl,
    z.strictObject({ name: Text }),
  ],
  {
    error: `Give {name}, {name, value}, {name, url, pointer} or {name, store: ${StoreKey.options.join(' | ')}}`,
  },
);
export type NamedValue = z.output<typeof NamedValue>;

const FORMATS = ['money', 'date', 'number', 'map'] as const;
const CLAIMS = ['text', 'contains', 'absent', 'state', 'count', 'checked', 'equals'] as const;

const Assertion = z
  .strictObject({
    ...locatorFields,
    text: z.string().optional(),
    contains: z.string().trim().min(1).optional(),
    absent: z.literal(true).optional(),
    state: ElementState.optional(),
    count: z.union([z.int().min(0), NamedValue]).optional(),
    checked: z.union([z.boolean(), NamedValue]).optional(),
    equals: z.union([Constant, NamedValue]).optional(),
    money: MoneyFormat.optional(),
    date: DateFormat.optional(),
    number: NumberFormat.optional(),
    /** From the codes of an API to the labels of the page. */
    map: z.record(z.string(), z.string()).optional(),
  })
  .superRefine(locatorProblem)
  .refine(
    (assertion) => CLAIMS.filter((claim) => assertion[claim] !== undefined).length === 1,
    `Give exactly one of ${CLAIMS.join(', ')}`,
  )
  .refine(
    (assertion) =>
      FORMATS.filter((format) => assertion[format]).length <= (assertion.equals === undefined ? 0 : 1),
    `${FORMATS.join(', ')} need equals, and only one of them can be given`,
  );
export type Assertion = z.output<typeof Assertion>;

export const Check = z.strictObject({
  site: Text,
  path: Path,
  /** Proves that the right page has loaded. */
  ready: Locator,
  timeout: Duration.pipe(z.number().max(300_000, 'A check may wait 5m at most')).prefault('10s'),
  /** The time between the two snapshots that must agree. */
  steady_for: Duration.pipe(z.number().max(60_000, 'steady_for may be 1m at most')).prefault('40ms'),
  cache_bypass: z
    .strictObject({
      query: Text.optional(),
      header: z
        .string()
        .regex(/^[\w-]+: *[ -~]+$/, 'Give a header line, such as "Cache-Control: no-cache"')
        .optional(),
    })
    .refine(({ query, header }) => query || header, 'Give query or header')
    .optional(),
  pending: Locator.optional(),
  cross_system: z.boolean().default(false),
  assert: z.array(Assertion).min(1),
  after: After.optional(),
  /** What `check test` expects of this id, unless it is told otherwise. */
  example: z.strictObject({ business_id: Constant.transform(String), intended: Intended }).optional(),
});
export type Check = z.output<typeof Check>;

/** The `sites` and `checks` of shipwatch.yaml. */
export const Registry = z
  .strictObject({
    sites: z.record(Text, Site).default({}),
    checks: z.record(Text, Check).default({}),
  })
  .superRefine(({ sites, checks }, context) => {
    for (const [action, { site }] of Object.entries(checks)) {
      if (Object.hasOwn(sites, site)) continue;
      context.addIssue({
        code: 'custom',
        path: ['checks', action, 'site'],
        message: `No site is named ${site}`,
      });
    }
  });
export type Registry = z.output<typeof Registry> & {
  /** Why the latest edit of the file was not applied. */
  editProblem?: string;
};
