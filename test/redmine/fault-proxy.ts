export { listen } from '../support/listen.js';
