import { z } from 'zod';
import { isLoopback, SecretName, SecureUrl } from '../../domain/common/connection.js';
import { RequestTimeout, WebhookTarget } from '../settings.js';

export interface Notice {
  /** The same on each retry, so that a receiver can drop repeats. */
  id: string;
  event: 'approval_wanted' | 'reminder' | 'result' | 'sweep' | 'due_soon' | 'still_late' | 'test';
  shop: string;
  title: string;
  /** Plain text, which may hold order text. The channel adds the link. */
  lines: string[];
  link: string;
}

/** A bot's address is its password, so it comes from the environment too. */
const bot = { url_env: SecretName, timeout: RequestTimeout };

const BotSettings = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.enum(['slack', 'wecom']), ...bot }),
  z.strictObject({ kind: z.enum(['feishu', 'dingtalk']), ...bot, secret_env: SecretName.optional() }),
]);
export type BotSettings = z.output<typeof BotSettings>;

const EmailSettings = z
  .strictObject({
    kind: z.literal('email'),
    host: z.string().min(1),
    port: z.int().min(1).max(65_535).optional(),
    security: z.enum(['starttls', 'tls', 'none']).default('starttls'),
    user_env: SecretName.optional(),
    password_env: SecretName.optional(),
    oauth: z
      .strictObject({
        token_url: SecureUrl,
        client_id_env: SecretName,
        client_secret_env: SecretName,
        /** Without one, the client signs in as itself. */
        refresh_token_env: SecretName.optional(),
        scope: z.string().min(1).optional(),
      })
      .optional(),
    from: z.email(),
    to: z.array(z.email()).min(1),
    timeout: RequestTimeout,
  })
  .refine(
    ({ user_env, password_env, oauth }) =>
      [password_env, oauth].filter(Boolean).length === (user_env ? 1 : 0),
    'Give user_env and password_env together, or user_env and oauth.',
  )
  .refine(
    ({ security, user_env, host }) => security !== 'none' || !user_env || isLoopback(host),
    'A password needs security: starttls or tls, and so does oauth.',
  );
export type EmailSettings = z.output<typeof EmailSettings>;

/** One entry of `shops.<id>.notices` in shipwatch.yaml. */
export const NoticeSettings = z.discriminatedUnion('kind', [BotSettings, EmailSettings, WebhookTarget]);
export type NoticeSettings = z.output<typeof NoticeSettings>;
