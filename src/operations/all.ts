// Every endpoint has an operation of its name in one of these files.
export * from '../notebook/operations/requests.js';
export * from './admin.js';
export * from './check-report.js';
export * from './connections.js';
export * from './console-sessions.js';
export * from './downloads.js';
export * from './erase.js';
export * from './history.js';
export * from './import-log.js';
export * from './imports.js';
export * from './investigations/decide.js';
export * from './investigations/read.js';
export * from './investigations/resume.js';
export * from './investigations/start.js';
export * from './investigations/verify.js';
export * from './orders.js';
export * from './overdue.js';
export * from './pages.js';
export * from './people.js';
export * from './schedules.js';
export * from './search.js';
export * from './site-sessions.js';
export * from './sweeps.js';
export * from './ticket-life.js';
export * from './tickets.js';

export * from './tokens.js';
