import { IANAZone } from 'luxon';
import { z } from 'zod';

const Text = z.string().min(1);
export const Path = z.string().regex(/^\/(?![/\\])/, 'A path starts with one slash, such as /products/{id}');

const Origin = z
  .url({ protocol: /^https?$/, abort: true })
  .regex(
    /^https?:\/\/([\p{L}\p{N}._-]+|\[[\da-f:]+\])(:\d+)?\/?$/iu,
    'An origin is a scheme and a host with no path or wildcard, such as https://shop.example.com',
  )
  .transform((text) => new URL(text).origin);

export const Ignorable = z.enum([
  'sockets',
  'workers',
  'timers',
  'frames',
  'long_lists',
  'pagers',
  'blocked_requests',
]);

export const Site = z.strictObject({
  origin: Origin,
  /** Where else the site's pages load from: an API, a CDN. */
  other_origins: z.array(Origin).default([]),
  session: z.enum(['user', 'none']).default('user'),
  shops: z.array(Text).optional(),
  /** The element that shows who is signed in. */
  user: Text.optional(),
  sign_in_path: Path.optional(),
  /** What the page tools may open. */
  paths: z.array(Path).default([]),
  read_only_posts: z.array(z.union([Path, z.url()])).default([]),
  read_only_sockets: z.array(z.union([Path, z.url({ protocol: /^wss?$/ })])).default([]),
  long_polls: z.array(Path).default([]),
  /** What the site's pages are known not to need for the values that are checked. */
  ignore: z.array(Ignorable).default([]),
  locale: Text.refine(isLocale, 'Give a language tag, such as zh-CN').optional(),
  time_zone: Text.refine(IANAZone.isValidZone, 'Give a zone, such as Asia/Shanghai').optional(),
});
export type Site = z.output<typeof Site>;

function isLocale(tag: string): boolean {
  try {
    return Intl.NumberFormat.supportedLocalesOf(tag).length > 0;
  } catch {
    return false;
  }
}
