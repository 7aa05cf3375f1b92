import {
  condition,
  defineSignal,
  proxyActivities,
  proxyLocalActivities,
  setHandler,
} from '@temporalio/workflow';

export async function bare(isLocal) {
  const { nothing } = (isLocal ? proxyLocalActivities : proxyActivities)({ startToCloseTimeout: '30s' });
  const received = new Set();
  for (const name of ['decide', 'resume']) setHandler(defineSignal(name), () => void received.add(name));
  await nothing();
  await condition(() => received.has('decide'));
  await nothing();
  await condition(() => received.has('resume'));
  await nothing();
}

/** Each step commits one row, whose announcement is what its caller waits for. */
export async function driven(id) {
  const { commit } = proxyLocalActivities({ startToCloseTimeout: '30s' });
  const received = new Set();
  for (const name of ['decide', 'resume']) setHandler(defineSignal(name), () => void received.add(name));
  await commit(`${id} start`);
  for (const name of ['decide', 'resume']) {
    await condition(() => received.has(name));
    await commit(`${id} ${name}`);
  }
}
