import type { Page } from '../page.js';
import { chasePages } from './chase.js';
import { fulfillerPages } from './fulfillers.js';
import { inboxPages } from './inbox.js';
import { investigationPages } from './investigation.js';
import { orderPage } from './order.js';
import { orderListPages } from './order-lists.js';
import { overduePages } from './overdue.js';
import { resultPages } from './results.js';
import { agentsPage } from './settings/agents.js';
import { connectionFormPage } from './settings/connection-form.js';
import { connectionsPage } from './settings/connections.js';
import { peoplePage } from './settings/people.js';
import { rulesPage } from './settings/rules.js';
import { schedulePage } from './settings/schedule.js';
import { signalPages } from './signal.js';
import { sweepPage } from './sweep.js';
import { ticketPage } from './ticket.js';
import { ticketListPages } from './tickets.js';
import { todayPage } from './today.js';
import { trendsPage } from './trends.js';
import { filePage } from './upload/file.js';
import { previewPage } from './upload/preview.js';
import { worklistPages } from './worklist.js';

/** Every page under a shop's address. A test tries each of them, and each of their forms, as every role. */
export const SHOP_PAGES: Page[] = [
  todayPage,
  ...overduePages,
  ...orderListPages,
  orderPage,
  ...inboxPages,
  ...investigationPages,
  ...chasePages,
  ...signalPages,
  sweepPage,
  ...ticketListPages,
  ticketPage,
  ...worklistPages,
  ...fulfillerPages,
  ...resultPages,
  trendsPage,
  filePage,
  previewPage,
  rulesPage,
  schedulePage,
  connectionsPage,
  connectionFormPage,
  peoplePage,
  agentsPage,
];
