import type { Language } from '../common/text.js';
import { en, type Words } from './en.js';
import { zhCN } from './zh-cn.js';

export const WORDS: Record<Language, Words> = { en, 'zh-CN': zhCN };
