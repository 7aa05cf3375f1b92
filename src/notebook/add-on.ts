// Loading this file adds NotebookLM to the core's tables. What is slow to load is loaded when it is needed.
import { z } from 'zod';
import { ADDED_COMMANDS } from '../cli/add-ons.js';
import { ENDPOINTS } from '../contract/index.js';
import { ERROR_CODES } from '../domain/common/errors.js';
import { ADDED_TOOLS } from '../mcp/tools.js';
import { ADDED_RUNTIME } from '../runtime/add-ons.js';
import { ADDED_SETTINGS } from '../settings/add-ons.js';
import { notebookEndpoints } from './contract.js';
import { NOTEBOOK_ERRORS } from './errors.js';
import { isNotebookSetUp, NOTEBOOK_TOOLS } from './mcp.js';
import { NotebookSettings } from './settings.js';

type NotebookErrors = typeof NOTEBOOK_ERRORS;
declare module '../domain/common/errors.js' {
  interface ErrorCodes extends NotebookErrors {}
}
Object.assign(ERROR_CODES, NOTEBOOK_ERRORS);

type NotebookEndpoints = typeof notebookEndpoints;
declare module '../contract/index.js' {
  interface Endpoints extends NotebookEndpoints {}
}
Object.assign(ENDPOINTS, notebookEndpoints);

declare module '../settings/settings.js' {
  interface Settings {
    notebook?: NotebookSettings;
  }
  interface ShopSettings {
    /** The id of the notebook that holds the shop's playbook. */
    playbook?: string;
  }
}
ADDED_SETTINGS.top.notebook = NotebookSettings.optional();
ADDED_SETTINGS.shop.playbook = z.guid().optional();

ADDED_TOOLS.notebook = { tools: NOTEBOOK_TOOLS, isSetUp: isNotebookSetUp };
ADDED_COMMANDS.push(async () => (await import('./cli.js')).addNotebookCommands);
ADDED_RUNTIME.load.push(() => import('./server.js'));
ADDED_RUNTIME.workers.notebook = async (...given) =>
  (await import('./runtime.js')).startNotebookWorker(...given);
