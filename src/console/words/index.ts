import { inEachLanguage } from '../../domain/words/phrases.js';
import * as deciding from './deciding.js';
import * as errors from './errors.js';
import * as frame from './frame.js';
import * as orders from './orders.js';
import * as people from './people.js';
import * as settings from './settings.js';
import * as shipping from './shipping.js';
import * as tickets from './tickets.js';
import * as upload from './upload.js';

/** The pages' own words. A report's words are in `domain/words`. */
export const CONSOLE_WORDS = inEachLanguage({
  ...frame,
  ...errors,
  ...orders,
  ...deciding,
  ...tickets,
  ...shipping,
  ...people,
  ...settings,
  ...upload,
});

export type Say = (typeof CONSOLE_WORDS)['en'];
