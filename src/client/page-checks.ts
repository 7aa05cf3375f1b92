import { ShipwatchError } from '../domain/common/errors.js';

/** Asks again under the check's id for as long as it is still running. */
export async function untilChecked<T>(
  ask: (checkId?: string) => Promise<T>,
  onWait = (): void => {},
): Promise<T> {
  for (let checkId: string | undefined; ; onWait()) {
    try {
      return await ask(checkId);
    } catch (error) {
      if (!(error instanceof ShipwatchError && error.code === 'STILL_RUNNING')) throw error;
      checkId = String(error.extra.check_id);
    }
  }
}
