// The answer form has one set of fields for all orders, and one for each. Each name ends in whose it is.
import { z } from 'zod';
import type { GivenAnswer } from '../../domain/chases/answer.js';
import { answerFields } from '../../domain/chases/answer.js';
import { ReasonError } from '../../domain/common/reasons.js';
import { parseInput } from '../../domain/common/text.js';
import { Day } from '../../domain/common/time.js';
import type { Fields } from '../forms.js';

export const ALL_ORDERS = 'all';
/** Takes back an order's own answer, whose text is still in its fields. */
export const AS_FOR_ALL = 'as_for_all';

/** By its place in the message, since an order's id may hold any text. */
export const scopeAt = (place: number): string => `order-${place}`;

/** Someone who types a day or a tracking number, and taps no choice, has answered all the same. */
function impliedChoice(typed: Fields): string | undefined {
  const choices = [
    typed.day && 'ships_on',
    typed.tracking && 'shipped',
    typed.reason && 'cannot_ship',
  ].filter(Boolean);
  if (choices.length > 1) throw new ReasonError('VALIDATION_FAILED', { code: 'no_answer_given' });
  return choices[0];
}

function answerIn(form: Fields, scope: string): GivenAnswer | undefined {
  const [day, tracking, reason] = ['day', 'tracking', 'reason'].map(
    (name) => form[`${name}-${scope}`]?.trim() || undefined,
  );
  const choice = form[`answer-${scope}`] ?? impliedChoice({ day, tracking, reason });
  if (!choice || choice === AS_FOR_ALL) return undefined;
  // "Ships today" and "Ships tomorrow" send their day as the choice.
  const given = Day.safeParse(choice).success
    ? { answer: 'ships_on', day: choice }
    : {
        answer: choice,
        day: choice === 'ships_on' ? day : undefined,
        tracking: choice === 'shipped' ? tracking : undefined,
        reason: choice === 'cannot_ship' ? reason : undefined,
      };
  return parseInput(z.object(answerFields), given);
}

export function answersIn(
  form: Fields,
  orders: { order_id: string }[],
): (GivenAnswer & { order_id: string })[] {
  const forAll = answerIn(form, ALL_ORDERS);
  return orders.flatMap(({ order_id }, place) => {
    const answer = answerIn(form, scopeAt(place)) ?? forAll;
    return answer ? [{ ...answer, order_id }] : [];
  });
}
