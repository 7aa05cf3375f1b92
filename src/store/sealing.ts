import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Each owner has a key of its own, so that a sealed value copied to another's row does not open. */
function keyOf(secret: string, owner: string[]): Buffer {
  return createHmac('sha256', secret)
    .update(JSON.stringify(['seal', ...owner]))
    .digest();
}

export function sealBytes(secret: string, owner: string[], bytes: Buffer): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', keyOf(secret, owner), nonce);
  const body = Buffer.concat([cipher.update(bytes), cipher.final()]);
  return Buffer.concat([nonce, cipher.getAuthTag(), body]);
}

/** Undefined if it was sealed for another owner, or under another secret. */
export function unsealBytes(secret: string, owner: string[], sealed: Buffer): Buffer | undefined {
  try {
    const decipher = createDecipheriv('aes-256-gcm', keyOf(secret, owner), sealed.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(sealed.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    return Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES + TAG_BYTES)), decipher.final()]);
  } catch {
    return undefined;
  }
}

export function seal(secret: string, owner: string[], value: unknown): Buffer {
  return sealBytes(secret, owner, Buffer.from(JSON.stringify(value)));
}

export function unseal(secret: string, owner: string[], sealed: Buffer): unknown {
  const bytes = unsealBytes(secret, owner, sealed);
  return bytes && JSON.parse(bytes.toString());
}
