import type { OrderRow } from '../../../domain/imports/records.js';
import { termsOfMethod } from '../../payment-methods.js';
import type { Order } from './shapes.js';

type Payment = Required<Pick<OrderRow, 'status' | 'terms'>> & Pick<OrderRow, 'payment_method'>;

const PAID: Payment = { status: 'paid', terms: null };
const UNPAID: Payment = { status: 'unpaid', terms: null };
const AUTHORIZED: Payment = { status: 'unpaid', terms: 'authorized' };
const DEPOSIT: Payment = { status: 'unpaid', terms: 'deposit' };
const CANCELLED: Payment = { status: 'cancelled', terms: null };

export const PAYMENTS = new Map(
  Object.entries({
    PAID,
    PARTIALLY_REFUNDED: PAID,
    AUTHORIZED,
    PARTIALLY_PAID: DEPOSIT,
    PENDING: UNPAID,
    EXPIRED: UNPAID,
    REFUNDED: CANCELLED,
    VOIDED: CANCELLED,
  }),
);

/** Less than this is rounding. */
const HALF_A_CENT = 0.005;

function paymentsOf({ transactions }: Order): { at: number; amount: number }[] {
  return transactions
    .flatMap(({ kind, status, processedAt, amountSet }) =>
      status === 'SUCCESS' && (kind === 'SALE' || kind === 'CAPTURE') && processedAt !== null
        ? { at: processedAt, amount: amountSet?.shopMoney.amount ?? 0 }
        : [],
    )
    .sort((a, b) => a.at - b.at);
}

/** When the payments first covered what was ordered. A top-up for something added later does not move it. */
function coveredAt(order: Order): number | undefined {
  let owed = order.originalTotalPriceSet?.shopMoney.amount ?? Number(order.totalPriceSet.shopMoney.amount);
  for (const { at, amount } of paymentsOf(order)) {
    owed -= amount;
    if (owed < HALF_A_CENT) return at;
  }
  return undefined;
}

/** An order has no payment time of its own. */
export const paymentTimeOf = (order: Order): number | null =>
  coveredAt(order) ?? paymentsOf(order).at(-1)?.at ?? null;

/** For a status word that is not known, the transactions tell. */
function fromTransactions(order: Order): Payment {
  if (coveredAt(order) !== undefined) return PAID;
  if (paymentsOf(order).length > 0) return DEPOSIT;
  return order.transactions.some(({ kind, status }) => kind === 'AUTHORIZATION' && status === 'SUCCESS')
    ? AUTHORIZED
    : UNPAID;
}

export function paymentOf(order: Order): Payment {
  const payment = PAYMENTS.get(order.displayFinancialStatus ?? 'PENDING') ?? fromTransactions(order);
  if (payment !== UNPAID) return payment;
  const methodWith = (terms: Payment['terms']): string | undefined =>
    order.paymentGatewayNames.find((name) => termsOfMethod(name) === terms);
  if (methodWith('cod')) return { status: 'unpaid', terms: 'cod' };
  const payment_method = order.displayFinancialStatus === 'EXPIRED' ? undefined : methodWith('other_method');
  return payment_method ? { status: 'unpaid', terms: 'other_method', payment_method } : payment;
}
