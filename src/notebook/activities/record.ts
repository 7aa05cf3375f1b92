import type { Dependencies } from '../../activities/dependencies.js';
import { describeFailure, type Reason } from '../../domain/common/reasons.js';
import type { NotebookRound } from '../schemas.js';
import { failRequest } from '../store/requests.js';

/** On the main queue, so that it is recorded even when no worker has the browser. */
export function failNotebookRequest({ db }: Dependencies, key: NotebookRound, reason: Reason): Promise<void> {
  return failRequest(db, key, describeFailure(reason, 'en'));
}
