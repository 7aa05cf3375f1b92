import { FIELD_NAMES, type OrderStatus, type RecordKind } from '../../domain/imports/records.js';
import { WOOCOMMERCE_STATUSES } from '../woocommerce-statuses.js';

/** The fields that a person may name with --map. */
export const RECORD_FIELDS = {
  orders: {
    required: ['order_id', 'status'],
    optional: [...FIELD_NAMES, 'sku', 'quantity', 'name'],
  },
  items: { required: ['order_id', 'sku'], optional: ['quantity', 'name'] },
  stock: { required: ['sku', 'available'], optional: ['counted_at'] },
  events: { required: ['order_id', 'type', 'at'], optional: ['note'] },
} as const;

export type RecordField = (typeof RECORD_FIELDS)[RecordKind]['required' | 'optional'][number];

/** Presets also read the columns in which a platform qualifies an order's status. */
export type Field =
  | RecordField
  | 'source_id'
  | 'fulfillment'
  | 'cancelled_at'
  | 'line_fulfillment'
  | 'requires_shipping'
  | 'quantity_shipped'
  | 'shipping_method'
  | 'tags'
  | 'refund'
  | 'location';

/** What a status word says. `partial` is paid and partly shipped; `scheduled` is paid and not yet due. */
export type Progress = OrderStatus | 'partial' | 'scheduled';

export interface Preset {
  /** Null for shipwatch's own fields. */
  name: string | null;
  kind: RecordKind;
  /** Headers that mark the export as this one. */
  signature: string[];
  /** A header that marks it as another kind of export, unless the kind is given. */
  unless?: string;
  needs: readonly Field[];
  /** Each field's headers, the preferred one first. */
  columns: Partial<Record<Field, string[]>>;
  statuses?: Record<string, Progress>;
  fulfillments?: Record<string, Progress>;
  refunds?: Record<string, 'none' | 'requested' | 'done'>;
  /** What to tell a person whose export lacks a field. */
  without?: Partial<Record<Field, string>>;
  /** Rows are lines even where they have no SKU. */
  rowPerLine?: true;
  /** The order's own columns are filled on its first row only. */
  firstRowOnly?: true;
  unquoted?: true;
  openOrdersOnly?: true;
  netOfOrders?: true;
}

export function fieldsOf(kind: RecordKind): RecordField[] {
  return [...RECORD_FIELDS[kind].required, ...RECORD_FIELDS[kind].optional];
}

export function ownPreset(kind: RecordKind): Preset {
  const columns = Object.fromEntries(
    // Beside an order, a column called "name" is more likely the customer's than the product's.
    fieldsOf(kind).map((field) => [field, kind === 'orders' && field === 'name' ? [] : [field]]),
  );
  return { name: null, kind, signature: [], needs: RECORD_FIELDS[kind].required, columns };
}

const TAOBAO_STATUSES: Preset['statuses'] = {
  等待买家付款: 'unpaid',
  '买家已付款，等待卖家发货': 'paid',
  买家已付款: 'paid',
  等待卖家发货: 'paid',
  卖家部分发货: 'partial',
  部分发货: 'partial',
  '卖家已发货，等待买家确认': 'shipped',
  卖家已发货: 'shipped',
  交易成功: 'shipped',
  交易关闭: 'cancelled',
};

const TAOBAO_REFUNDS: Preset['refunds'] = {
  没有申请退款: 'none',
  未退款: 'none',
  退款关闭: 'none',
  退款成功: 'done',
  退款中: 'requested',
  '买家已经申请退款，等待卖家同意': 'requested',
  '卖家已经同意退款，等待买家退货': 'requested',
  '买家已经退货，等待卖家确认收货': 'requested',
  卖家拒绝退款: 'requested',
};

const TAOBAO_ORDER = {
  status: ['订单状态'],
  paid_at: ['订单付款时间'],
  created_at: ['订单创建时间'],
  refund: ['退款状态'],
};

const TAOBAO_LINE = {
  order_id: ['主订单编号'],
  sku: ['商家编码', '外部系统编号'],
  quantity: ['购买数量'],
  name: ['商品标题', '标题'],
};

/** The first that fits wins. Headers and words match whatever their case, spacing and punctuation. */
export const PRESETS: Preset[] = [
  {
    name: 'shopify',
    kind: 'orders',
    signature: ['Financial Status'],
    needs: ['order_id', 'status', 'fulfillment'],
    columns: {
      order_id: ['Name'],
      source_id: ['Id'],
      status: ['Financial Status'],
      fulfillment: ['Fulfillment Status'],
      paid_at: ['Paid at'],
      created_at: ['Created at'],
      cancelled_at: ['Cancelled at'],
      amount: ['Total'],
      currency: ['Currency'],
      sku: ['Lineitem sku'],
      quantity: ['Lineitem quantity'],
      name: ['Lineitem name'],
      requires_shipping: ['Lineitem requires shipping'],
      line_fulfillment: ['Lineitem fulfillment status'],
      shipping_method: ['Shipping Method'],
      tags: ['Tags'],
    },
    statuses: {
      partially_refunded: 'paid',
      pending: 'unpaid',
      authorized: 'unpaid',
      partially_paid: 'unpaid',
      expired: 'unpaid',
      refunded: 'cancelled',
      voided: 'cancelled',
    },
    fulfillments: {
      unfulfilled: 'paid',
      pending: 'paid',
      on_hold: 'paid',
      in_progress: 'paid',
      partial: 'partial',
      partially_fulfilled: 'partial',
      scheduled: 'scheduled',
      fulfilled: 'shipped',
      not_eligible: 'cancelled',
      restocked: 'cancelled',
    },
    without: {
      cancelled_at:
        'There is no "Cancelled at" column, so a cancelled order that still says paid counts as paid.',
    },
    rowPerLine: true,
    firstRowOnly: true,
  },
  {
    name: 'amazon',
    kind: 'orders',
    signature: ['quantity-to-ship'],
    needs: ['order_id', 'quantity'],
    columns: {
      order_id: ['order-id'],
      paid_at: ['payments-date'],
      created_at: ['purchase-date'],
      ship_by: ['promise-date'],
      sku: ['sku'],
      name: ['product-name'],
      quantity: ['quantity-to-ship'],
      quantity_shipped: ['quantity-shipped'],
    },
    rowPerLine: true,
    unquoted: true,
    openOrdersOnly: true,
  },
  {
    name: 'woocommerce',
    kind: 'orders',
    signature: ['paid_date'],
    needs: ['order_id', 'status'],
    columns: {
      order_id: ['order_number', 'order_id'],
      source_id: ['order_id'],
      status: ['status', 'order_status'],
      paid_at: ['paid_date'],
      created_at: ['order_date'],
      amount: ['order_total'],
      currency: ['order_currency'],
      sku: ['sku'],
      quantity: ['quantity'],
      shipping_method: ['shipping_method'],
    },
    statuses: WOOCOMMERCE_STATUSES,
  },
  {
    name: 'taobao-by-item',
    kind: 'orders',
    signature: ['主订单编号'],
    needs: ['order_id', 'status', 'paid_at'],
    columns: { ...TAOBAO_ORDER, ...TAOBAO_LINE },
    statuses: TAOBAO_STATUSES,
    refunds: TAOBAO_REFUNDS,
    rowPerLine: true,
  },
  {
    name: 'taobao-items',
    kind: 'items',
    signature: ['主订单编号'],
    needs: ['order_id', 'sku'],
    columns: { ...TAOBAO_LINE, refund: ['退款状态'] },
    refunds: TAOBAO_REFUNDS,
    rowPerLine: true,
  },
  {
    name: 'taobao',
    kind: 'orders',
    signature: ['订单编号'],
    needs: ['order_id', 'status'],
    columns: { ...TAOBAO_ORDER, order_id: ['订单编号'], amount: ['买家实际支付金额', '买家实付金额'] },
    statuses: TAOBAO_STATUSES,
    refunds: TAOBAO_REFUNDS,
  },
  {
    name: 'olist',
    kind: 'orders',
    signature: ['order_approved_at'],
    needs: ['order_id', 'status'],
    columns: {
      order_id: ['order_id'],
      status: ['order_status'],
      paid_at: ['order_approved_at'],
      created_at: ['order_purchase_timestamp'],
    },
    statuses: {
      created: 'unpaid',
      approved: 'paid',
      invoiced: 'paid',
      processing: 'paid',
      delivered: 'shipped',
      unavailable: 'cancelled',
    },
  },
  {
    name: 'olist-items',
    kind: 'items',
    signature: ['order_item_id', 'product_id', 'seller_id'],
    needs: ['order_id', 'sku'],
    columns: { order_id: ['order_id'], sku: ['product_id'], quantity: ['quantity'] },
  },
  {
    name: 'shopify-inventory',
    kind: 'stock',
    signature: ['Handle'],
    needs: ['sku', 'available'],
    columns: { sku: ['SKU'], available: ['Available (not editable)', 'Available'], location: ['Location'] },
    netOfOrders: true,
  },
  {
    name: 'woocommerce-products',
    kind: 'stock',
    signature: ['In stock?'],
    needs: ['sku', 'available'],
    columns: { sku: ['SKU'], available: ['Stock'] },
    netOfOrders: true,
  },
  ownPreset('orders'),
  ownPreset('events'),
  { ...ownPreset('items'), unless: 'paid_at' },
  ownPreset('stock'),
];
