import type { Language } from '../domain/common/text.js';
import type { Words } from '../domain/words/en.js';
import { WORDS } from '../domain/words/index.js';
import { WORDS_ON_PAGES } from '../domain/words/on-pages.js';
import type { Call } from './context.js';

export function wordsFor({ isFromPage }: Call, language: Language): Words {
  return (isFromPage ? WORDS_ON_PAGES : WORDS)[language];
}
