import type { Language } from '../../domain/common/text.js';
import { type ConsoleWords, en } from './en.js';
import { zhCN } from './zh-cn.js';

/** The pages' own words. A report's words are in `domain/words`. */
export const CONSOLE_WORDS: Record<Language, ConsoleWords> = { en, 'zh-CN': zhCN };
