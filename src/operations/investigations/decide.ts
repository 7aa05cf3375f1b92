import type { Operation } from '../context.js';
import { decideProposal, signalsFor } from '../proposals/decide.js';
import { cancelProposal, resumeProposal } from '../proposals/gate.js';
import { INVESTIGATIONS } from './read.js';
export const decide: Operation<'decide'> = (call, asked) => decideProposal(call, INVESTIGATIONS, asked);

export const prepareSignal: Operation<'prepareSignal'> = (call, input) =>
  signalsFor(call, 'investigation', input);

export const resume: Operation<'resume'> = (call, ref) => resumeProposal(call, INVESTIGATIONS, ref);

export const cancel: Operation<'cancel'> = (call, ref) => cancelProposal(call, INVESTIGATIONS, ref);
