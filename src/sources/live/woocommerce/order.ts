import { z } from 'zod';
import type { Meaning } from '../../../domain/imports/export-format.js';
import {
  type Exemption,
  type OrderRow,
  OrderStatus,
  type RowBatch,
  type StatedCause,
} from '../../../domain/imports/records.js';
import { skuOrStandIn } from '../../../domain/orders/lines.js';
import { isPickupMethod } from '../../exemptions.js';
import { platformPresets } from '../../files/presets.js';
import { refused } from '../http.js';
import { addStock } from '../stock.js';

/** The `*_gmt` fields are UTC but carry no Z. */
const GmtTime = z.iso
  .datetime({ local: true })
  .transform((text) => Date.parse(text.endsWith('Z') ? text : `${text}Z`))
  .nullable();

const Line = z.object({
  id: z.int().optional(),
  product_id: z.int(),
  variation_id: z.int(),
  sku: z.string().trim().normalize().nullable(),
  name: z.string(),
  // Plug-ins sell by weight or length.
  quantity: z.number().transform(Math.ceil),
});
type Line = z.infer<typeof Line>;

export const Order = z.object({
  id: z.int(),
  number: z.union([z.string().min(1), z.int().transform(String)]),
  status: z.string(),
  date_created_gmt: GmtTime,
  date_paid_gmt: GmtTime,
  date_completed_gmt: GmtTime.optional(),
  total: z.string().regex(/^-?\d+(\.\d+)?$/),
  currency: z.string(),
  payment_method: z.string().optional(),
  meta_data: z.array(z.object({ key: z.string(), value: z.unknown() })).default([]),
  refunds: z.array(z.object({ id: z.int() })).default([]),
  line_items: z.array(Line),
  shipping_lines: z.array(z.object({ method_id: z.string() })),
});
export type Order = z.infer<typeof Order>;

export const Product = z.object({
  id: z.int(),
  virtual: z.boolean(),
  stock_status: z.string().optional(),
  manage_stock: z.union([z.boolean(), z.literal('parent')]),
  stock_quantity: z.number().transform(Math.floor).nullable(),
});

/** Products and variations, which share one range of ids. */
export type Products = Map<number, z.infer<typeof Product>>;
export type Statuses = Record<string, OrderStatus>;

/** WooCommerce's own fulfilments set this, and leave the order's status alone. */
export const FULFILLMENT_KEY = '_fulfillment_status';

export const Refund = z.object({
  line_items: z.array(
    z.object({ quantity: z.number(), meta_data: z.array(z.object({ key: z.string(), value: z.unknown() })) }),
  ),
});

/** The order with what was refunded taken off its lines. */
export function lessRefunds(order: Order, refunds: z.infer<typeof Refund>[]): Order {
  const refunded = refunds.flatMap(({ line_items }) => line_items);
  const line_items = order.line_items.map((line) => {
    const ofLine = refunded.filter(({ meta_data }) =>
      meta_data.some(({ key, value }) => key === '_refunded_item_id' && Number(value) === line.id),
    );
    const count = ofLine.reduce((sum, { quantity }) => sum + Math.abs(quantity), 0);
    return { ...line, quantity: Math.max(0, Math.ceil(line.quantity - count)) };
  });
  return { ...order, line_items };
}

const fulfillmentOf = ({ meta_data }: Order): unknown =>
  meta_data.find(({ key }) => key === FULFILLMENT_KEY)?.value;

/** The API has the same status words as the exports. */
function builtInMeaning({ status }: Order): Meaning | undefined {
  const words = platformPresets().find(({ name }) => name === 'woocommerce')?.mapping.statuses ?? {};
  return Object.hasOwn(words, status) ? words[status] : undefined;
}

function statedStatus(order: Order, custom: Statuses): OrderStatus {
  const meaning = new Map(Object.entries(custom)).get(order.status) ?? builtInMeaning(order);
  if (meaning === 'preorder') return 'paid';
  // A dispute puts an order on hold, even one that has been completed.
  if (meaning === 'by_dates')
    return order.date_completed_gmt ? 'shipped' : order.date_paid_gmt ? 'paid' : 'unpaid';
  const status = OrderStatus.safeParse(meaning).data;
  if (status) return status;
  throw refused(
    `Order ${order.number} has the status "${order.status}", which is not known. Under the source's statuses in shipwatch.yaml, say whether it means unpaid, paid, shipped or cancelled.`,
  );
}

export function statusOf(order: Order, custom: Statuses): OrderStatus {
  const status = statedStatus(order, custom);
  return status === 'paid' && fulfillmentOf(order) === 'fulfilled' ? 'shipped' : status;
}

function productOf(line: Line, products: Products): z.infer<typeof Product> | undefined {
  return products.get(line.variation_id || line.product_id);
}

const linesToShip = ({ line_items }: Order, products: Products): Line[] =>
  line_items.filter((line) => line.quantity > 0 && !productOf(line, products)?.virtual);

function exemptionOf(order: Order, products: Products): Exemption | null {
  const { line_items, shipping_lines } = order;
  if (builtInMeaning(order) === 'preorder') return 'preorder';
  if (shipping_lines.length > 0 && shipping_lines.every((line) => isPickupMethod(line.method_id)))
    return 'pickup';
  return line_items.length > 0 && linesToShip(order, products).length === 0 ? 'no_shipping' : null;
}

function causesOf(order: Order, products: Products): StatedCause[] {
  // Where stock is counted, "out of stock" may only mean that this order took the last one.
  const isOversold = linesToShip(order, products).some((line) => {
    const product = productOf(line, products);
    if (!product?.manage_stock) return ['outofstock', 'onbackorder'].includes(product?.stock_status ?? '');
    return !line.sku && (product.stock_quantity ?? 0) < 0;
  });
  return [
    ...(order.status === 'on-hold' ? ['on_hold' as const] : []),
    ...(isOversold ? ['oversold' as const] : []),
  ];
}

export function orderRow(order: Order, products: Products, statuses: Statuses): OrderRow {
  const status = statusOf(order, statuses);
  return {
    order_id: order.number,
    status,
    paid_at: order.date_paid_gmt,
    created_at: order.date_created_gmt,
    ship_by: null,
    shipped_at: status === 'shipped' ? order.date_completed_gmt : null,
    amount: order.total,
    currency: order.currency,
    terms: order.payment_method === 'cod' && status === 'paid' ? 'cod' : null,
    stated_causes: status === 'paid' ? causesOf(order, products) : [],
    partly_shipped: status === 'paid' && fulfillmentOf(order) === 'partially_fulfilled',
    refund_requested: false,
    exemption: status === 'paid' ? exemptionOf(order, products) : null,
    source_id: String(order.id),
  };
}

export function addOrder(batch: RowBatch, order: Order, products: Products, statuses: Statuses): void {
  const row = orderRow(order, products, statuses);
  batch.orders.push(row);
  for (const line of order.line_items) {
    const sku = skuOrStandIn(line.sku, line.name);
    if (!sku) continue;
    const product = row.status === 'paid' ? productOf(line, products) : undefined;
    const toShip = (row.status === 'paid' || row.status === 'unpaid') && !product?.virtual;
    batch.lines.push({
      order_id: row.order_id,
      sku,
      quantity: toShip ? line.quantity : 0,
      name: line.name,
    });
    const counted = product?.manage_stock === 'parent' ? products.get(line.product_id) : product;
    if (line.sku && counted?.manage_stock && counted.stock_quantity !== null)
      addStock(batch, line.sku, counted.stock_quantity);
  }
}
