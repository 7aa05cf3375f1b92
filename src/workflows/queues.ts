export const QUEUES = {
  main: 'shipwatch',
  /** Page checks scale apart from the rest. */
  pages: 'shipwatch-pages',
} as const;
