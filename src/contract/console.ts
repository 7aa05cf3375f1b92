// What the rest of the product knows of the console: where its pages are, and how its ticket page is checked.

export const SESSION_COOKIE = 'shipwatch_session';

export const CONSOLE = {
  home: '/console',
  signIn: '/console/sign-in',
  join: '/console/join',
  shops: '/console/shops',
  account: '/console/account',
  investigation: (shop: string, workflowId: string): string =>
    `/console/${shop}/investigations/${workflowId}`,
  chase: (shop: string, workflowId: string): string => `/console/${shop}/chases/${workflowId}`,
  results: (shop: string, days: { from: string; to: string }): string =>
    `/console/${shop}/results?${new URLSearchParams(days)}`,
  raisedTickets: (shop: string): string => `/console/${shop}/tickets?status=raised`,
  sweep: (shop: string, sweepId: string): string => `/console/${shop}/sweeps/${encodeURIComponent(sweepId)}`,
  /** Lists, on one page, every ticket of that investigation's orders. */
  ticketsOf: (shop: string, workflowId: string): string =>
    `/console/${shop}/tickets?investigation=${workflowId}`,
};

export const TICKET_PAGE = {
  ready: 'main[data-page="tickets"]',
  user: '[data-user]',
  /** The cell that shows a ticket's id. The order id must already be escaped for CSS. */
  ticketOf: (orderId: string): string => `tr[data-order="${orderId}"] .ticket-id`,
};
