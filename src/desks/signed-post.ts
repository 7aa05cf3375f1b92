import { Webhook } from 'standardwebhooks';
import type { SecretReader, ServiceAccess } from '../domain/common/connection.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { type Reply, request } from '../http/request.js';
import type { WebhookTarget } from './settings.js';

export function signerOf({ secret_env }: WebhookTarget, secret: SecretReader): Webhook {
  const value = secret(secret_env);
  try {
    return new Webhook(value);
  } catch {
    throw new ShipwatchError(
      'BAD_CREDENTIALS',
      `${secret_env} is not a webhook secret. Set it to whsec_ followed by the output of \`openssl rand -base64 32\`.`,
    );
  }
}

export function receiverAdvice({ secret_env }: WebhookTarget): string {
  return `Check the webhook's url, and that its receiver holds the secret in ${secret_env}.`;
}

/** Posts by the Standard Webhooks scheme. On a repeat, the headers' timestamp and signature change. */
export function signedPost(
  target: WebhookTarget,
  { secret, fence }: ServiceAccess,
  { id, type, timestamp, data }: { id: string; type: string; timestamp: string | undefined; data: object },
  signal: AbortSignal,
): Promise<Reply> {
  const body = JSON.stringify({ type, timestamp, data });
  const now = new Date();
  const headers = {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': signerOf(target, secret).sign(id, now, body),
  };
  return request({ fence, url: new URL(target.url), headers, body, timeout: target.timeout, signal });
}
