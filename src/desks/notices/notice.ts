import { z } from 'zod';
import { SecretName } from '../../domain/common/connection.js';
import { MailSettings } from '../mail/settings.js';
import { RequestTimeout, WebhookTarget } from '../settings.js';

export interface Notice {
  /** The same on each retry, so that a receiver can drop repeats. */
  id: string;
  event: 'approval_wanted' | 'reminder' | 'result' | 'sweep' | 'due_soon' | 'still_late' | 'results' | 'test';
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

const EmailSettings = MailSettings.safeExtend({ kind: z.literal('email'), to: z.array(z.email()).min(1) });
export type EmailSettings = z.output<typeof EmailSettings>;

/** One entry of `shops.<id>.notices` in shipwatch.yaml. */
export const NoticeSettings = z.discriminatedUnion('kind', [BotSettings, EmailSettings, WebhookTarget]);
export type NoticeSettings = z.output<typeof NoticeSettings>;
