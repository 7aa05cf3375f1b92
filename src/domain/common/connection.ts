// What the settings of a shop's API, a desk and a notice have in common.
import { z } from 'zod';

export const SecretName = z
  .string()
  .regex(/^[A-Z_][A-Z0-9_]*$/, 'Name the environment variable that holds the secret, in capitals.');

/** Gives the value of the environment variable that a setting names, or throws. */
export type SecretReader = (name: string) => string;

/** Keeps a connection out of the server's own network, but for the addresses and ranges that are `allowed`. */
export interface Fence {
  allowed: readonly string[];
}

/** What a connection may use to reach its service. One that the operator has set has no fence. */
export interface ServiceAccess {
  secret: SecretReader;
  fence?: Fence;
}

export function isLoopback(host: string): boolean {
  return ['localhost', '127.0.0.1', '::1', '[::1]'].includes(host);
}

/** Somewhere that secrets and orders may be sent. */
export const SecureUrl = z
  .url({ protocol: /^https?$/, abort: true, error: 'Give an https:// address.' })
  .refine((text) => {
    const url = new URL(text);
    return (url.protocol === 'https:' || isLoopback(url.hostname)) && !url.username && !url.password;
  }, 'Give an https:// address with no password in it. Plain http:// is for localhost only.');

/** The address that an API's paths are added to. */
export const BaseUrl = SecureUrl.refine(
  (text) => !/[?#]/.test(text),
  'Give the address with no ? or # part.',
);
