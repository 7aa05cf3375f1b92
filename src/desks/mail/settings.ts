import { z } from 'zod';
import { isLoopback, SecretName, SecureUrl } from '../../domain/common/connection.js';
import { RequestTimeout } from '../settings.js';

/** `shops.<id>.mail` in shipwatch.yaml. An e-mail notice adds `to`. */
export const MailSettings = z
  .strictObject({
    kind: z.literal('email').optional(),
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
    timeout: RequestTimeout,
  })
  .refine(
    ({ user_env, password_env, oauth }) =>
      [password_env, oauth].filter(Boolean).length === (user_env ? 1 : 0),
    { path: ['user_env'], error: 'Give user_env and password_env together, or user_env and oauth.' },
  )
  .refine(({ security, user_env, host }) => security !== 'none' || !user_env || isLoopback(host), {
    path: ['security'],
    error: 'A password needs security: starttls or tls, and so does oauth.',
  });
export type MailSettings = z.output<typeof MailSettings>;
