import { sendNotice } from './notices.js';
import { work } from './steps.js';

/** A schedule starts it each hour. */
export async function chores(): Promise<void> {
  await work.tidyUp();
  const now = Date.now();
  const due = await work.weeklyNoticesDue(now);
  await Promise.all(due.map((key) => sendNotice(key, (activities) => activities.notifyResults(key, now))));
}
