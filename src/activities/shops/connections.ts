import { Context } from '@temporalio/activity';
import { CONSOLE } from '../../contract/console.js';
import { checkMail } from '../../desks/mail/smtp.js';
import type { Notice } from '../../desks/notices/notice.js';
import { sendNotice } from '../../desks/notices/send-notice.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import { WORDS } from '../../domain/words/index.js';
import { connectionsOf } from '../../settings/connections.js';
import { getShop } from '../../store/shops/shops.js';
import type { Dependencies } from '../dependencies.js';

/** Runs on a worker, since that is where the secrets are used. Gives what the other side remarked. */
export async function tryConnection(
  dependencies: Dependencies,
  shopId: string,
  name: string,
): Promise<string[]> {
  const { db, settings, accessTo, links } = dependencies;
  const { cancellationSignal: signal, info } = Context.current();
  const shop = await getShop(db, shopId);
  const { source, mail, notices } = connectionsOf(settings, shop);
  if (name === 'desk') return [await dependencies.deskOf(shop).check()];
  if (name === source?.name) return (await dependencies.sourceOf(shop)?.check(signal)) ?? [];
  if (name === mail?.name) return checkMail(mail.settings, accessTo(shopId, mail), signal).then(() => []);

  const channel = notices.find((each) => each.name === name);
  if (!channel)
    throw new ShipwatchError(
      'BAD_SETTINGS',
      `The worker's settings have no ${name}. Give it the API's settings.`,
    );
  const title = WORDS[shop.language].notice.test(shopId);
  const link = (await links()).publicUrl + CONSOLE.home;
  const id = info.workflowExecution?.workflowId ?? info.activityId;
  const notice: Notice = { id, event: 'test', shop: shopId, title, lines: [], link };
  await sendNotice(channel.settings, accessTo(shopId, channel), notice, signal);
  return [];
}
