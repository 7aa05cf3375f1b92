import { z } from 'zod';
import type { Exemption, OrderRow, OrderStatus, RowBatch } from '../../../domain/imports/records.js';
import { isPickupMethod } from '../../exemptions.js';
import { WOOCOMMERCE_STATUSES } from '../../woocommerce-statuses.js';
import { refused } from '../http.js';
import { addStock } from '../stock.js';

/** The `*_gmt` fields are UTC but carry no Z. */
const GmtTime = z.iso
  .datetime({ local: true })
  .transform((text) => Date.parse(text.endsWith('Z') ? text : `${text}Z`))
  .nullable();

const Line = z.object({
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
  total: z.string().regex(/^-?\d+(\.\d+)?$/),
  currency: z.string(),
  line_items: z.array(Line),
  shipping_lines: z.array(z.object({ method_id: z.string() })),
});
export type Order = z.infer<typeof Order>;

export const Product = z.object({
  id: z.int(),
  virtual: z.boolean(),
  manage_stock: z.union([z.boolean(), z.literal('parent')]),
  stock_quantity: z.number().transform(Math.floor).nullable(),
});

/** Products and variations, which share one range of ids. */
export type Products = Map<number, z.infer<typeof Product>>;
export type Statuses = Record<string, OrderStatus>;

export function statusOf(order: Order, custom: Statuses): OrderStatus {
  const known = new Map(Object.entries({ ...WOOCOMMERCE_STATUSES, ...custom }));
  const status = known.get(order.status);
  if (status) return status === 'scheduled' ? 'paid' : status;
  throw refused(
    `Order ${order.number} has the status "${order.status}", which is not known. Under the source's statuses in shipwatch.yaml, say whether it means unpaid, paid, shipped or cancelled.`,
  );
}

function productOf(line: Line, products: Products): z.infer<typeof Product> | undefined {
  return products.get(line.variation_id || line.product_id);
}

function exemptionOf({ status, line_items, shipping_lines }: Order, products: Products): Exemption | null {
  if (WOOCOMMERCE_STATUSES[status] === 'scheduled') return 'preorder';
  if (shipping_lines.length > 0 && shipping_lines.every((line) => isPickupMethod(line.method_id)))
    return 'pickup';
  return line_items.length > 0 && line_items.every((line) => productOf(line, products)?.virtual)
    ? 'no_shipping'
    : null;
}

export function orderRow(order: Order, products: Products, statuses: Statuses): OrderRow {
  const status = statusOf(order, statuses);
  return {
    order_id: order.number,
    status,
    paid_at: order.date_paid_gmt,
    created_at: order.date_created_gmt,
    ship_by: null,
    amount: order.total,
    currency: order.currency,
    partly_shipped: false,
    refund_requested: false,
    exemption: status === 'paid' ? exemptionOf(order, products) : null,
    source_id: String(order.id),
  };
}

export function addOrder(batch: RowBatch, order: Order, products: Products, statuses: Statuses): void {
  const row = orderRow(order, products, statuses);
  batch.orders.push(row);
  for (const line of order.line_items) {
    if (!line.sku) continue;
    const product = row.status === 'paid' ? productOf(line, products) : undefined;
    const toShip = (row.status === 'paid' || row.status === 'unpaid') && !product?.virtual;
    batch.lines.push({
      order_id: row.order_id,
      sku: line.sku,
      quantity: toShip ? line.quantity : 0,
      name: line.name,
    });
    const counted = product?.manage_stock === 'parent' ? products.get(line.product_id) : product;
    if (counted?.manage_stock && counted.stock_quantity !== null)
      addStock(batch, line.sku, counted.stock_quantity);
  }
}
