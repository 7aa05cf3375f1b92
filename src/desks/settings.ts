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
