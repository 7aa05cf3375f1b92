import type { Dependencies } from '../../activities/dependencies.js';
import type { Failure } from '../../domain/investigations/investigation.js';
import type { NotebookRound } from '../schemas.js';
import { failRequest } from '../store/requests.js';

/** On the main queue, so that it is recorded even when no worker has the browser. */
export function failNotebookRequest({ db }: Dependencies, key: NotebookRound, error: Failure): Promise<void> {
  return failRequest(db, key, error);
}
