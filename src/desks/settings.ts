import { createHash } from 'node:crypto';
import { z } from 'zod';
import { BaseUrl, SecretName, SecureUrl } from '../domain/common/connection.js';
import { Duration } from '../domain/common/duration.js';

export const RequestTimeout = Duration.pipe(
  z.number().min(1, 'A timeout cannot be zero').max(300_000, 'A request may wait 5m at most'),
).prefault('15s');

const timing = {
  timeout: RequestTimeout,
  /** How long a request that timed out may still land. */
  settle_after: Duration.prefault('2m'),
  give_up_after: Duration.prefault('10m'),
};

/** The site whose saved session opens the desk's page. */
const site = z.string().min(1).optional();

const ZendeskSettings = z.strictObject({
  kind: z.literal('zendesk'),
  url: BaseUrl,
  client_id_env: SecretName,
  client_secret_env: SecretName,
  group_id: z.int().positive().optional(),
  site,
  ...timing,
});
export type ZendeskSettings = z.output<typeof ZendeskSettings>;

const RedmineSettings = z.strictObject({
  kind: z.literal('redmine'),
  url: BaseUrl,
  project: z
    .string()
    .regex(/^[a-z0-9_-]{1,100}$/, "Give the project's identifier, as in /projects/<identifier>."),
  key_env: SecretName,
  site,
  ...timing,
});
export type RedmineSettings = z.output<typeof RedmineSettings>;

export const WebhookTarget = z.strictObject({
  kind: z.literal('webhook'),
  url: SecureUrl,
  secret_env: SecretName,
  timeout: RequestTimeout,
});
export type WebhookTarget = z.output<typeof WebhookTarget>;

/** `shops.<id>.desk` in shipwatch.yaml. */
export const DeskSettings = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('builtin'), ...timing }),
  ZendeskSettings,
  RedmineSettings,
  WebhookTarget.extend(timing),
]);
export type DeskSettings = z.output<typeof DeskSettings>;

/** Tells one desk from another of its kind. A look-up on one proves nothing about a ticket that was sent to the other. */
export function destinationOf(desk: DeskSettings): string | undefined {
  if (desk.kind === 'builtin') return undefined;
  const { host, pathname } = new URL(desk.url);
  // A webhook's path may be a secret, and this is shown.
  if (desk.kind === 'webhook')
    return `${host} (${createHash('sha256').update(pathname).digest('hex').slice(0, 8)})`;
  return host + pathname.replace(/\/+$/, '') + (desk.kind === 'redmine' ? `/projects/${desk.project}` : '');
}
