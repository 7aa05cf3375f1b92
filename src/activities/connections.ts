import { Context } from '@temporalio/activity';
import { CONSOLE } from '../contract/console.js';
import { checkMail } from '../desks/mail/smtp.js';
import { sendNotice } from '../desks/notices/send-notice.js';
import { ShipwatchError } from '../domain/common/errors.js';
import { WORDS } from '../domain/words/index.js';
import { connectionsOf } from '../settings/connections.js';
import { settingsOfShop } from '../settings/settings.js';
import { getShop } from '../store/shops.js';
import type { Dependencies } from './dependencies.js';

/** Runs on a worker, since that is where the secrets are used. Gives what the other side remarked. */
export async function tryConnection(
  dependencies: Dependencies,
  shopId: string,
  name: string,
): Promise<string[]> {
  const { db, settings, readSecret, links } = dependencies;
  const { cancellationSignal, info } = Context.current();
  const connection = connectionsOf(settingsOfShop(settings, shopId)).find((each) => each.name === name);
  switch (connection?.use) {
    case undefined:
      throw new ShipwatchError(
        'BAD_SETTINGS',
        `The worker's settings have no ${name}. Give it the API's settings.`,
      );
    case 'desk':
      return [await dependencies.deskOf(shopId).check()];
    case 'source':
      return (await dependencies.sourceOf(shopId)?.check(cancellationSignal)) ?? [];
    case 'mail':
      await checkMail(connection.settings, readSecret, cancellationSignal);
      return [];
    case 'notice': {
      const title = WORDS[(await getShop(db, shopId)).language].notice.test(shopId);
      const link = (await links()).publicUrl + CONSOLE.home;
      const id = info.workflowExecution?.workflowId ?? info.activityId;
      await sendNotice(
        connection.settings,
        readSecret,
        { id, event: 'test', shop: shopId, title, lines: [], link },
        cancellationSignal,
      );
      return [];
    }
  }
}
