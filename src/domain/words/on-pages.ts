import { sayReason } from '../common/reasons.js';
import type { Language } from '../common/text.js';
import type { Words } from './en.js';
import { WORDS } from './index.js';

function onPage(words: Words, advice: Record<'noPaymentTime' | 'alsoCount' | 'methodAdvice', string>): Words {
  return {
    ...words,
    warning: {
      ...words.warning,
      noPaymentTime: (count) =>
        `${sayReason({ code: 'not_judged', count }, words.language)} ${advice.noPaymentTime}`,
      alsoCount: () => advice.alsoCount,
      methodAdvice: () => advice.methodAdvice,
    },
  };
}

/** The same words for a person at a page, who is sent to Settings where others are given a command. */
export const WORDS_ON_PAGES: Record<Language, Words> = {
  en: onPage(WORDS.en, {
    noPaymentTime: "In Settings, an admin can have them counted from the order's time.",
    alsoCount: 'If they ship before that, an admin can have them counted in Settings.',
    methodAdvice: 'On the list of orders left out, an admin can say whether they ship before they are paid.',
  }),
  'zh-CN': onPage(WORDS['zh-CN'], {
    noPaymentTime: '管理员可在“设置”中改为从下单时间算起。',
    alsoCount: '如果它们在此之前就应发货，管理员可在“设置”中将其计入。',
    methodAdvice: '管理员可在“被排除的订单”中说明它们是否先发货后付款。',
  }),
};
