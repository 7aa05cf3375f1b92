import { z } from 'zod';
import type { ServiceAccess } from '../../domain/common/connection.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { read, request } from '../../http/request.js';
import type { MailSettings } from './settings.js';

type SignIn = { user: string; pass: string } | { type: 'OAuth2'; user: string; accessToken: string };

const Grant = z.object({ access_token: z.string().min(1) });

/**
 * How to sign in to the mail server, if at all. Nodemailer can ask for a token itself, but not by the
 * client-credentials grant that Exchange Online has for programs, and not through a proxy.
 */
export async function mailSignIn(
  {
    user_env,
    password_env,
    oauth,
    timeout,
  }: Pick<MailSettings, 'user_env' | 'password_env' | 'oauth' | 'timeout'>,
  { secret, fence }: ServiceAccess,
  signal: AbortSignal,
): Promise<SignIn | undefined> {
  if (!user_env) return undefined;
  const user = secret(user_env);
  if (!oauth) return password_env ? { user, pass: secret(password_env) } : undefined;
  const { token_url, client_id_env, client_secret_env, refresh_token_env, scope } = oauth;
  const body = new URLSearchParams({
    client_id: secret(client_id_env),
    client_secret: secret(client_secret_env),
    ...(refresh_token_env
      ? { grant_type: 'refresh_token', refresh_token: secret(refresh_token_env) }
      : { grant_type: 'client_credentials' }),
    ...(scope && { scope }),
  });
  const reply = await request({ fence, url: new URL(token_url), body, timeout, signal });
  const advice = `Check the mail settings under oauth, and that ${refresh_token_env ?? client_secret_env} has not expired.`;
  // OAuth refuses a client with either 400 or 401.
  if (reply.status === 400)
    throw new ShipwatchError('BAD_CREDENTIALS', `${reply.host} gave no token. ${advice}`);
  return { type: 'OAuth2', user, accessToken: read(reply, Grant, advice).access_token };
}
