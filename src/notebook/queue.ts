/** One worker does one thing at a time here, as it owns the one browser profile. */
export const NOTEBOOK_QUEUE = 'shipwatch-notebook';
