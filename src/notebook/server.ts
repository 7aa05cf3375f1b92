// What NotebookLM adds to a server.
import { ADDED_ACTIVITIES } from '../activities/add-ons.js';
import { ADDED_OPERATIONS } from '../operations/add-ons.js';
import { failNotebookRequest } from './activities/drive.js';
import { requestGuidance } from './activities/guidance.js';
import { askPlaybooks, guidanceOf } from './operations/guidance.js';
import * as endpoints from './operations/requests.js';
import { eraseRequests } from './store/requests.js';

Object.assign(ADDED_OPERATIONS.endpoints, endpoints);
ADDED_OPERATIONS.reconcile.push(askPlaybooks);
ADDED_OPERATIONS.guidance = guidanceOf;

ADDED_ACTIVITIES.steps.failNotebookRequest = failNotebookRequest;
ADDED_ACTIVITIES.afterReport.push(requestGuidance);
ADDED_ACTIVITIES.tidyUp.push(async ({ db, settings }) => {
  const keepMs = settings.notebook?.keep_answers;
  if (keepMs !== undefined) await eraseRequests(db, new Date(Date.now() - keepMs));
});
