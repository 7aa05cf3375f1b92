import { expect, test } from 'vitest';
import { isValidProof, signProof } from '../../src/domain/proposals/decision.js';
import { shopOfWorkflowId, workflowIdOf } from '../../src/domain/proposals/ids.js';
import { seal, unseal } from '../../src/store/sealing.js';

const subject = {
  workflow_id: 'w',
  digest: 'd',
  member_id: 't',
  approver: 'ops',
  decision: 'approve',
  item_ids: ['1', '2'],
};
const proof = signProof('secret', subject);

test('a proof holds for what it was signed for, under its own secret', () => {
  expect([isValidProof('secret', subject, proof), isValidProof('other', subject, proof)]).toEqual([
    true,
    false,
  ]);
});

test.each([
  { workflow_id: 'x' },
  { digest: 'x' },
  { member_id: 'x' },
  { approver: 'x' },
  { decision: 'reject' },
  { item_ids: ['1'] },
  { item_ids: ['1,2'] },
])('a proof does not hold with %j', (change) =>
  expect(isValidProof('secret', { ...subject, ...change }, proof)).toBe(false),
);

test('a sealed value opens for its owner alone, and does not show', () => {
  const sealed = seal('secret', ['A', 'token'], { cookie: 'plain-text' });
  expect(sealed.includes('plain-text')).toBe(false);
  expect(unseal('secret', ['A', 'token'], sealed)).toEqual({ cookie: 'plain-text' });
  expect([unseal('secret', ['A', 'other'], sealed), unseal('other', ['A', 'token'], sealed)]).toEqual([
    undefined,
    undefined,
  ]);
});

test('two pairs of shop and request cannot share a workflow id, and the id names its shop', () => {
  const ids = [workflowIdOf('inv', 'a-b', 'c'), workflowIdOf('inv', 'a', 'b-c')];
  expect(ids.map(shopOfWorkflowId)).toEqual(['a-b', 'a']);
  expect(ids[0]).not.toBe(ids[1]);
});
