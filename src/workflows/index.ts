export * from '../notebook/workflows.js';
export { investigation } from './investigation.js';
export { pageCheck, verifyTickets } from './page-checks.js';
export { sweep, sync } from './sweep.js';
