export * from '../notebook/workflows.js';
export { testConnection } from './connections.js';
export { followUp } from './follow-up.js';
export { investigation } from './investigation.js';
export { pageCheck, verifyTickets } from './page-checks.js';
export { sweep, sync } from './sweep.js';
