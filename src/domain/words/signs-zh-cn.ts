import { shortTime } from '../common/time.js';
import { ENOUGH_HISTORY, tenths } from '../history/pace.js';
import type { SignFacts } from '../history/signs.js';
import type { SignText, signsEn } from './signs-en.js';

const span = (hours: number): string => (hours < 48 ? `${tenths(hours)} 小时` : `${tenths(hours / 24)} 天`);

function sign({ code, evidence }: SignFacts): SignText {
  switch (code) {
    case 'past_ship_by':
      return {
        summary: `应于 ${shortTime(evidence.ship_by)} 前发货，已超过 ${span(evidence.hours_past)}。`,
        advice: '约定的发货时间已过，请确认新的发货日期。',
      };
    case 'promise_passed':
      return {
        summary: `承诺于 ${shortTime(evidence.deliver_by)} 前送达，现已超过 ${span(evidence.hours_past)}。`,
        advice: '请告知顾客，并提供取消订单的选择。',
      };
    case 'promise_at_risk': {
      const { deliver_by, hours_left, usual_delivery_hours: usual, sample_size } = evidence;
      const left = hours_left < 0 ? '已经过期' : `还剩 ${span(hours_left)}`;
      const takes = usual === null ? '' : `配送通常需要 ${span(usual)}（店铺最近 ${sample_size} 次送达）。`;
      return {
        summary: `承诺于 ${shortTime(deliver_by)} 前送达，${left}。${takes}`,
        advice: '改用更快的物流，或告知顾客将会延迟。',
      };
    }
    case 'passed_over': {
      const { fulfiller, count, order_ids, sample_size } = evidence;
      return {
        summary: `${fulfiller} 此后已发出 ${count} 个付款更晚的订单，如 ${order_ids.join('、')}（在其最近 ${sample_size} 次发货中）。`,
        advice: `询问 ${fulfiller} 为什么先发了 ${count} 个更晚的订单。`,
      };
    }
    case 'fulfiller_quiet': {
      const { fulfiller, waiting, silent_hours, usual_gap_hours, sample_size } = evidence;
      return {
        summary: `${fulfiller} 有 ${waiting} 个订单待发，已有 ${span(silent_hours)}没有发货记录。其最近 ${sample_size} 次发货的间隔，九成不超过 ${span(usual_gap_hours)}。`,
        question: `${fulfiller} 是否仍在发货？`,
      };
    }
    case 'slower_than_usual':
    case 'within_usual_pace': {
      const { waited_hours, usual_hours, limit_hours, fulfiller, sample_size } = evidence;
      const isSlow = code === 'slower_than_usual';
      const who = fulfiller ?? '店铺';
      return {
        summary: `已等待 ${span(waited_hours)}。${who} 最近 ${sample_size} 次发货中，一半在 ${span(usual_hours)}内发出，${isSlow ? '九成' : '四分之三'}在 ${span(limit_hours)}内发出。`,
        question: isSlow ? `该订单与 ${who} 更快发出的订单有何不同？` : undefined,
      };
    }
  }
}

const PRIORITY = { high: '高', normal: '中', low: '低' };
const TELLS = {
  shipped_at: '已发货订单的 `shipped_at`（平常的发货速度）',
  fulfiller: '`fulfiller`（订单积压在哪里）',
  ship_by: '`ship_by`（是否错过发货期限）',
  deliver_by: '`deliver_by`（送达承诺是否有风险）',
  delivered_at: '`delivered_at`（配送所需时间）',
};

export const signsZhCN: typeof signsEn = {
  notACause: '迹象，不是原因',
  priorityTitle: '优先级',
  priority: PRIORITY,
  label: {
    past_ship_by: '已过发货期限',
    promise_passed: '已过送达承诺',
    promise_at_risk: '送达承诺有风险',
    passed_over: '被跳过',
    fulfiller_quiet: '发货方无动静',
    slower_than_usual: '比平常慢',
    within_usual_pace: '在平常速度之内',
  },
  fulfiller: '发货方',
  sign,
  tooLittleHistory: `历史记录太少，无法判断快慢：此前有发货时间的订单不足 ${ENOUGH_HISTORY} 个。`,
  urgency: (total, { high, normal, low }) =>
    `共 ${total} 个超时订单：高优先级 ${high} 个，中 ${normal} 个，低 ${low} 个。`,
  clusters: (count, total, places) =>
    `${total} 个中有 ${count} 个积压在 ${places.length} 个发货方：${places.join('、')}。`,
  spread: '没有哪个发货方积压超过一个。',
  wouldTell: (columns) => `补充这些列可以了解更多：${columns.map((column) => TELLS[column]).join('、')}。`,
  focus: (priority, fulfiller) =>
    `仅包含${fulfiller ? `发货方 ${fulfiller} 的` : ''}${priority ? `${priority}优先级` : ''}订单。`,
};
