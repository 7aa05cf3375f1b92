import { type RawValue, rawValueTypeInfo } from '@temporalio/common';
import { defaultPayloadConverter, defineQuery, defineSignal } from '@temporalio/workflow';
import type { Status } from '../domain/proposals/status.js';

export interface ShownState {
  status: Status;
  /** For a chase, how many messages it has. */
  order_count: number | null;
  /** Why the last few bad or late signals changed nothing. */
  ignored_signals: string[];
}

/** Anyone can send a signal any bytes. If the SDK failed to decode them, every later task of the workflow would fail. */
const UNDECODED = { typeInfo: { inputTypes: Array(16).fill(rawValueTypeInfo) } };

/** Takes the decision, and then an id by which its sender learns of a refusal. */
export const decideSignal = defineSignal<RawValue[]>('decide', UNDECODED);
export const resumeSignal = defineSignal<RawValue[]>('resume', UNDECODED);
export const stateQuery = defineQuery<ShownState>('state');

/** Null for an argument that is missing, or is not JSON. */
export function decode(argument: RawValue | undefined): unknown {
  try {
    return (argument && defaultPayloadConverter.fromPayload(argument.payload)) ?? null;
  } catch {
    return null;
  }
}

export const lookAgainSignal = defineSignal<RawValue[]>('look_again', UNDECODED);
