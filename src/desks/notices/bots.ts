import { createHmac } from 'node:crypto';
import { z } from 'zod';
import type { ServiceAccess } from '../../domain/common/connection.js';
import { SecureUrl } from '../../domain/common/connection.js';
import { type ErrorCode, ShipwatchError } from '../../domain/common/errors.js';
import { bodyOf, isOk, type Reply, refusal, request } from '../../http/request.js';
import { clipBytes, escapeHtml, inert } from '../plain-text.js';
import type { BotSettings, Notice } from './notice.js';

interface Bot {
  mostBytes: number;
  message(text: string, signingSecret: string | undefined): { body: object; query?: Record<string, string> };
  /** The bot's own verdict: 0 for delivered, and undefined where it gave none. */
  codeOf(reply: Reply): number | undefined;
  /** What its codes mean. Any other is a refusal. */
  errors: Record<string, ErrorCode | 'QUOTA_USED'>;
  /** How long it takes no messages once it has had too many. */
  pauseMs?: number;
}

/** Bots count their messages by the minute. */
const BOT_PAUSE_MS = 60_000;

const errcodeOf = (reply: Reply): number | undefined =>
  bodyOf(reply, z.object({ errcode: z.int() }))?.errcode;
const hmac = (key: string, text: string): string => createHmac('sha256', key).update(text).digest('base64');

const BOTS: Record<BotSettings['kind'], Bot> = {
  slack: {
    mostBytes: 3000,
    message: (text) => ({ body: { text: escapeHtml(text), mrkdwn: false, unfurl_links: false } }),
    // An incoming webhook answers in plain text, and one of Workflow Builder in JSON.
    codeOf: (reply) =>
      reply.text.trim() === 'ok' || bodyOf(reply, z.object({ ok: z.literal(true) })) ? 0 : undefined,
    errors: {},
  },
  feishu: {
    mostBytes: 4000,
    message(text, secret) {
      const timestamp = String(Math.floor(Date.now() / 1000));
      const signature = secret ? { timestamp, sign: hmac(`${timestamp}\n${secret}`, '') } : {};
      return { body: { ...signature, msg_type: 'text', content: { text } } };
    },
    codeOf: (reply) => bodyOf(reply, z.object({ code: z.int() }))?.code,
    errors: {
      9499: 'RATE_LIMITED',
      11232: 'RATE_LIMITED',
      19001: 'BAD_CREDENTIALS',
      19021: 'BAD_CREDENTIALS',
    },
  },
  dingtalk: {
    mostBytes: 4000,
    message(content, secret) {
      const timestamp = String(Date.now());
      const query = secret ? { timestamp, sign: hmac(secret, `${timestamp}\n${secret}`) } : undefined;
      return { body: { msgtype: 'text', text: { content } }, query };
    },
    codeOf: errcodeOf,
    errors: {
      '-1': 'UNAVAILABLE',
      90030: 'QUOTA_USED',
      130101: 'RATE_LIMITED',
      410100: 'RATE_LIMITED',
      300001: 'BAD_CREDENTIALS',
      310000: 'BAD_CREDENTIALS',
    },
    pauseMs: 10 * BOT_PAUSE_MS,
  },
  wecom: {
    mostBytes: 2048,
    message: (content) => ({ body: { msgtype: 'text', text: { content } } }),
    codeOf: errcodeOf,
    errors: { '-1': 'UNAVAILABLE', 45009: 'RATE_LIMITED', 93000: 'BAD_CREDENTIALS' },
  },
};

/** The summary gives way to the link, and no address in it can pass for that link. */
function textOf({ title, lines, link }: Notice, mostBytes: number): string {
  const summary = [title, ...lines].map(inert).join('\n').replaceAll('://', '：//');
  return `${clipBytes(summary, mostBytes - Buffer.byteLength(link) - 1)}\n${link}`;
}

export async function tellBot(
  settings: BotSettings,
  { secret, fence }: ServiceAccess,
  notice: Notice,
  signal: AbortSignal,
): Promise<void> {
  const { kind, url_env, timeout } = settings;
  const bot = BOTS[kind];
  const address = SecureUrl.safeParse(secret(url_env));
  if (!address.success) {
    throw new ShipwatchError(
      'BAD_SETTINGS',
      `${url_env} is not an https:// address. Set it to the ${kind} bot's webhook.`,
    );
  }
  const signingSecret =
    'secret_env' in settings && settings.secret_env ? secret(settings.secret_env) : undefined;
  const { body, query = {} } = bot.message(textOf(notice, bot.mostBytes), signingSecret);
  const url = new URL(address.data);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);

  const reply = await request({ fence, url, body: JSON.stringify(body), timeout, signal });
  const advice = `Check ${url_env} and the ${kind} bot's security settings.`;
  const code = bot.codeOf(reply);
  // Feishu gives some of its codes with HTTP 400.
  if (!isOk(reply) && !(reply.status === 400 && code && bot.errors[code])) throw refusal(reply, advice);
  if (code === 0) return;
  if (code === undefined)
    throw new ShipwatchError('UPSTREAM_REFUSED', `${reply.host} did not confirm the notice. ${advice}`);
  // The bot's own message is left out, as it can quote the key.
  const said = `The ${kind} bot refused the notice with error ${code}.`;
  const meaning = bot.errors[code] ?? 'UPSTREAM_REFUSED';
  if (meaning === 'QUOTA_USED')
    throw new ShipwatchError(
      'UPSTREAM_REFUSED',
      `${said} The organisation's quota of messages is used up. Raise it, or wait until it is renewed.`,
    );
  const retry_after_ms = (meaning === 'RATE_LIMITED' ? bot.pauseMs : undefined) ?? BOT_PAUSE_MS;
  throw meaning === 'RATE_LIMITED' || meaning === 'UNAVAILABLE'
    ? new ShipwatchError(meaning, `${said} Try later.`, { retry_after_ms })
    : new ShipwatchError(meaning, `${said} ${advice}`);
}
