import { createHmac } from 'node:crypto';
import { SESSION_COOKIE } from '../../contract/console.js';
import type { Verification } from '../../domain/page-checks/verification.js';
import type { ScreenshotUse } from '../../store/page-checks/looks.js';
import { insertScreenshot } from '../../store/page-checks/looks.js';
import { findSiteSession, type SessionKey } from '../../store/page-checks/site-sessions.js';
import { insertConsoleSession } from '../../store/people/console-sessions.js';
import type { CheckResult, Viewer } from '../../verify/checker.js';
import type { Dependencies } from '../dependencies.js';

const CHECK_SESSION_WINDOW_MS = 5 * 60_000;

/** The token's own sign-in, or none. */
export async function savedSessionOf({ db, secret }: Dependencies, key: SessionKey): Promise<Viewer> {
  const saved = await findSiteSession(db, secret, key);
  return {
    key: `${key.shop_id} ${key.member_id}`,
    session: saved?.state ?? null,
    user_name: saved?.user_name ?? undefined,
  };
}

/**
 * A read-only console session with an approver's rights, good for five to ten minutes. Its code stays the same
 * within a window, so that the browser can keep its context from one check to the next.
 */
export async function consoleSessionOf(
  { db, secret }: Dependencies,
  origin: string,
  approver: { shop_id: string; member_id: string | null; name: string },
): Promise<Viewer> {
  const key = JSON.stringify(['console', approver.shop_id, approver.member_id, approver.name]);
  const window = Math.floor(Date.now() / CHECK_SESSION_WINDOW_MS);
  const value = createHmac('sha256', secret).update(`${key} ${window}`).digest('base64url');
  const expires_at = new Date((window + 2) * CHECK_SESSION_WINDOW_MS);
  await insertConsoleSession(db, value, { ...approver, kind: 'check', role: 'approver', expires_at });
  const cookie = { name: SESSION_COOKIE, value, domain: new URL(origin).hostname, path: '/', expires: -1 };
  const cookies = [{ ...cookie, httpOnly: true, secure: false, sameSite: 'Lax' as const }];
  return { key, session: { cookies, origins: [] }, user_name: approver.name };
}

export async function withScreenshot(
  { db, links }: Dependencies,
  shopId: string,
  { verification, screenshot }: CheckResult,
  use: ScreenshotUse = {},
): Promise<Verification> {
  if (!screenshot) return verification;
  const id = await insertScreenshot(db, shopId, screenshot, use);
  return { ...verification, screenshot_url: `${(await links()).publicUrl}/v1/screenshots/${id}` };
}
