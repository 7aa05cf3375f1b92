import { createHash } from 'node:crypto';
import type { ServiceAccess } from '../../domain/common/connection.js';
import { oneLine } from '../../domain/common/text.js';
import { isOk, refusal } from '../../http/request.js';
import { sendMail } from '../mail/smtp.js';
import { receiverAdvice, signedPost } from '../signed-post.js';
import { tellBot } from './bots.js';
import type { Notice, NoticeSettings } from './notice.js';

/** Tries once. A failure is a `ShipwatchError`, which says whether to try again. */
export async function sendNotice(
  settings: NoticeSettings,
  access: ServiceAccess,
  notice: Notice,
  signal: AbortSignal,
): Promise<void> {
  // A notice's id may hold any text, and a header may not.
  const id = createHash('sha256').update(notice.id).digest('hex').slice(0, 32);
  switch (settings.kind) {
    case 'email': {
      const text = [...notice.lines.map(oneLine), '', notice.link].join('\n');
      const headers = { 'auto-submitted': 'auto-generated' };
      return sendMail(
        settings,
        access,
        { id, to: settings.to, subject: notice.title, text, headers },
        signal,
      );
    }
    case 'webhook': {
      const { event, shop, title, lines, link } = notice;
      const message = {
        id,
        type: `notice.${event}`,
        timestamp: new Date().toISOString(),
        data: { shop, title, lines, link },
      };
      const reply = await signedPost(settings, access, message, signal);
      if (!isOk(reply)) throw refusal(reply, receiverAdvice(settings));
      return;
    }
    default:
      return tellBot(settings, access, notice, signal);
  }
}
