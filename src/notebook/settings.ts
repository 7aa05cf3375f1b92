import { z } from 'zod';
import { Duration } from '../domain/common/duration.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { ShopId } from '../domain/shops/shop.js';

export const NotebookSettings = z.strictObject({
  base_url: z
    .url({ protocol: /^https?$/ })
    .transform((url) => url.replace(/\/+$/, ''))
    .prefault('https://notebooklm.google.com'),
  /** Who may use the account. By default, every shop. */
  shops: z.array(ShopId).optional(),
  /** A file of overrides for the built-in selectors. */
  selectors: z.string().optional(),
  check_interval: Duration.prefault('500ms').pipe(z.number().min(50, 'Give 50ms or more')),
  load_timeout: Duration.prefault('45s'),
  answer_timeout: Duration.prefault('5m'),
  source_timeout: Duration.prefault('2m'),
  keep_guidance: Duration.prefault('30d'),
  /** How long questions, answers and other results are kept. By default, for good. */
  keep_answers: Duration.optional(),
});
export type NotebookSettings = z.infer<typeof NotebookSettings>;

/** The settings, or why this shop cannot use NotebookLM. Null is an admin who acts for no shop. */
export function notebookFor(
  settings: NotebookSettings | undefined,
  shopId: string | null,
): NotebookSettings | ShipwatchError {
  if (!settings) {
    return new ShipwatchError(
      'NOTEBOOK_NOT_SET_UP',
      'NotebookLM is not set up. Add `notebook: {}` to shipwatch.yaml, run `shipwatch notebook login`, and restart the server.',
    );
  }
  if (shopId === null || (settings.shops?.includes(shopId) ?? true)) return settings;
  return new ShipwatchError(
    'FORBIDDEN',
    `Shop ${shopId} may not use NotebookLM. An admin can add it to notebook.shops.`,
  );
}
