export { chase } from './chase.js';
export { chores } from './chores.js';
export { testConnection } from './connections.js';
export { followTickets } from './follow-up.js';
export { investigation } from './investigation.js';
export { pageCheck, verifyTickets } from './page-checks.js';
export { sweep, sync } from './sweep.js';
