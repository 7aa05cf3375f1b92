import { createHash } from 'node:crypto';

const HASH_LENGTH = 24;

/** The hash has a fixed length, so no two pairs of shop and request can spell the same id. */
export function workflowIdOf(prefix: string, shopId: string, requestId: string): string {
  return `${prefix}-${shopId}-${createHash('sha256').update(requestId).digest('hex').slice(0, HASH_LENGTH)}`;
}

/** For what a sweep or a follow-up proposes. A request id cannot hold a NUL, so no caller can take such an id. */
export function ownWorkflowId(prefix: string, shopId: string, requestId: string): string {
  return workflowIdOf(prefix, shopId, `\0${requestId}`);
}

export const isChaseId = (workflowId: string): boolean => workflowId.startsWith('chase-');

export function shopOfWorkflowId(workflowId: string): string | undefined {
  return new RegExp(`^[a-z]+-([\\w-]+)-[0-9a-f]{${HASH_LENGTH}}$`).exec(workflowId)?.[1];
}
