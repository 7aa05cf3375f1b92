import { createHmac, randomUUID } from 'node:crypto';

const escaped = (text: string): string =>
  encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

/**
 * Signs a GET in the one-legged OAuth 1.0a that WooCommerce takes where a Basic key does not reach it. `scheme` is
 * how the shop takes its own address to begin. The secret is not sent.
 */
export function signedUrl(url: URL, key: string, secret: string, scheme: 'http' | 'https'): URL {
  const signed = new URL(url);
  const { searchParams: query } = signed;
  query.set('oauth_consumer_key', key);
  query.set('oauth_nonce', randomUUID());
  query.set('oauth_signature_method', 'HMAC-SHA256');
  query.set('oauth_timestamp', String(Math.floor(Date.now() / 1000)));
  query.sort();
  const parameters = [...query].map((pair) => pair.map(escaped).join('=')).join('&');
  const text = ['GET', `${scheme}://${url.host}${url.pathname}`, parameters].map(escaped).join('&');
  query.set('oauth_signature', createHmac('sha256', `${secret}&`).update(text).digest('base64'));
  return signed;
}
