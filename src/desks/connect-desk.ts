import type { ServiceAccess } from '../domain/common/connection.js';
import { builtinDesk } from './builtin.js';
import type { Desk } from './desk.js';
import { redmineDesk } from './redmine.js';
import type { DeskSettings } from './settings.js';
import { webhookDesk } from './webhook.js';
import { zendeskDesk } from './zendesk.js';

/** Makes no request and reads no secret yet. Keep the result, as it holds Zendesk's token. */
export function connectDesk(settings: DeskSettings, access: ServiceAccess): Desk {
  switch (settings.kind) {
    case 'builtin':
      return builtinDesk;
    case 'zendesk':
      return zendeskDesk(settings, access);
    case 'redmine':
      return redmineDesk(settings, access);
    case 'webhook':
      return webhookDesk(settings, access);
  }
}
