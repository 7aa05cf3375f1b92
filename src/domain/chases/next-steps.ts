import type { Status } from '../proposals/status.js';

const SENDING = 'The approved messages are being sent. Read this chase again in a few seconds.';

/** For an agent. */
export const CHASE_NEXT_STEPS: Record<Status, string> = {
  investigating: 'The messages are being written. Read this chase again in a few seconds.',
  awaiting_approval:
    'Ask a person to read the messages at console_url. You cannot decide. Nothing is sent yet.',
  approved: SENDING,
  ticketing: SENDING,
  blocked:
    'Some messages are not confirmed: see `messages` and `error`. An `unknown` one may have arrived, and is never sent again by itself. A person takes it from here.',
  completed: "Report each message's outcome. One that is `to_copy` is not sent until a person has pasted it.",
  unverified: "Report each message's outcome.",
  rejected: 'A person rejected this, and nothing was sent. Do not start again unless asked to.',
  no_action:
    'There is nothing to ask now. `not_asked` says which late orders were left out. Pass on `criteria.warnings`.',
  expired: 'Time ran out, and only what `messages` shows as sent was sent. To go on, take a new request_id.',
  cancelled: 'It was cancelled. Only what `messages` shows as sent was sent.',
  failed: 'It failed: see `error`. That says nothing about the orders. Start again with a new request_id.',
};
