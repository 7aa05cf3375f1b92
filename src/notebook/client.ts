import type { NotebookOutcome } from './contract.js';

/** Repeats a call under one request id until it has a result. The server waits between calls. */
export async function untilDone<T>(
  requestId: string,
  call: (requestId: string) => Promise<NotebookOutcome<T>>,
  onWait: (requestId: string) => void = () => {},
): Promise<T & { request_id: string }> {
  for (;;) {
    const { result } = await call(requestId);
    if (result) return { request_id: requestId, ...result };
    onWait(requestId);
  }
}
