import type { VNode } from 'preact';
import { CONSOLE } from '../../../contract/console.js';
import type { Output } from '../../../contract/index.js';
import { ReasonError } from '../../../domain/common/reasons.js';
import { keysOf } from '../../../domain/common/text.js';
import type { RuleResult } from '../../../domain/history/backtest.js';
import { Terms } from '../../../domain/imports/records.js';
import { mayRemoveShops } from '../../../domain/shops/access.js';
import type { Stored } from '../../changes.js';
import { changedFields, DrawnWith } from '../../changes.js';
import type { Page } from '../../page.js';
import { Aside, Badge, Card, Empty } from '../../parts/basics.js';
import { shareText } from '../../parts/charts.js';
import { useShop } from '../../parts/context.js';
import { DataWarnings } from '../../parts/data.js';
import { Action, Check, Checks, Confirmed, Form, Input, Select, TextArea } from '../../parts/fields.js';
import { Table } from '../../parts/table.js';
import { withQuery } from '../../paths.js';
import type { ShopInfo, ShopVisit } from '../../visit.js';
import { CONSOLE_WORDS } from '../../words/index.js';
import { ZoneField } from '../shops.js';
import { SettingsFrame } from './frame.js';

const tick = (isOn: boolean): string[] => (isOn ? ['yes'] : []);

function storedIn(shop: ShopInfo): Stored {
  return {
    threshold_hours: [String(shop.threshold_hours)],
    business_days: [String(shop.business_days ?? '')],
    use_ship_by: tick(shop.use_ship_by),
    line_ship_by: tick(shop.line_ship_by),
    use_order_time: tick(shop.use_order_time),
    also_count: Terms.options.filter((terms) => shop.also_count.includes(terms)),
    weekend: keysOf(CONSOLE_WORDS.en.weekday).filter((day) => shop.weekend.includes(day)),
    holidays: [shop.holidays.join('\n')],
    max_data_age_hours: [String(shop.max_data_age_hours)],
    late_rate_limit: [String(shop.late_rate_limit)],
    weekly_notice: tick(shop.weekly_notice),
    name: [shop.name ?? ''],
    time_zone: [shop.time_zone],
    language: [shop.language],
  };
}

function RulesForm(): VNode {
  const { say, shop, may } = useShop();
  const { rules } = say.settings;
  return (
    <Form class="card" action="save">
      <DrawnWith stored={storedIn(shop)} />
      <fieldset class="stack" disabled={!may('setShop')}>
        <legend>
          <h2>{rules.title}</h2>
        </legend>
        <Input
          name="threshold_hours"
          type="number"
          step="any"
          min={0}
          value={shop.threshold_hours}
          required
        />
        <Input name="business_days" type="number" min={1} value={shop.business_days} />
        <Check name="use_ship_by" checked={shop.use_ship_by}>
          {rules.use_ship_by}
        </Check>
        <Check name="line_ship_by" checked={shop.line_ship_by}>
          {rules.line_ship_by}
        </Check>
        <Check name="use_order_time" checked={shop.use_order_time}>
          {rules.use_order_time}
        </Check>
        <Checks
          name="also_count"
          legend={rules.also_count}
          choices={Terms.options.map((terms) => [terms, say.leftOut[terms]])}
          checked={shop.also_count}
        />
        <Checks
          name="weekend"
          legend={say.field.weekend}
          choices={Object.entries(say.weekday)}
          checked={shop.weekend}
        />
        <TextArea name="holidays" value={shop.holidays.join('\n')} />
        <Aside>{rules.daysOffLead}</Aside>
        <Input
          name="max_data_age_hours"
          type="number"
          step="any"
          min={0}
          value={shop.max_data_age_hours}
          required
        />
        <Input
          name="late_rate_limit"
          type="number"
          step="any"
          min={0}
          value={shop.late_rate_limit}
          required
        />
        <Check name="weekly_notice" checked={shop.weekly_notice}>
          {say.results.weekly}
        </Check>
        <Input name="name" maxLength={100} value={shop.name} />
        <ZoneField value={shop.time_zone} />
        <Select
          name="language"
          value={shop.language}
          choices={[
            ['en', 'English'],
            ['zh-CN', '中文'],
          ]}
        />
        {may('setShop') ? (
          <button type="submit" class="primary">
            {say.common.save}
          </button>
        ) : (
          <Aside>{say.settings.notAdmin}</Aside>
        )}
      </fieldset>
    </Form>
  );
}

function RuleName({ result, isRecommended }: { result: RuleResult; isRecommended: boolean }): VNode {
  const { say, may, shop } = useShop();
  const { backtest } = say.settings;
  const { threshold_hours, business_days, use_ship_by, line_ship_by } = result.changes;
  const span =
    business_days === null ? backtest.hours(threshold_hours) : backtest.businessDays(business_days);
  const stated = { 'ship-by': backtest.shipBy, 'line-ship-by': backtest.lineShipBy }[result.rule];
  const ignoresShipBy = shop.use_ship_by && !use_ship_by;
  const ignoresLines = shop.line_ship_by && !line_ship_by;
  const sends = {
    threshold_hours: String(threshold_hours),
    business_days: business_days?.toString(),
    use_ship_by: use_ship_by ? 'yes' : undefined,
    line_ship_by: line_ship_by ? 'yes' : undefined,
  };
  return (
    <>
      <p>{stated?.(span) ?? span}</p>
      {ignoresShipBy ? (
        <Aside>{backtest.dropsShipBy}</Aside>
      ) : (
        ignoresLines && <Aside>{backtest.dropsLineShipBy}</Aside>
      )}
      <div class="row tight">
        {result.is_current && <Badge>{backtest.current}</Badge>}
        {isRecommended && <Badge kind="good">{backtest.recommended}</Badge>}
        {!result.is_current && may('setShop') && (
          <Action action="adopt" sends={sends} look="link small">
            {backtest.adopt}
          </Action>
        )}
      </div>
    </>
  );
}

function Backtest({ rules, recommended, orders }: Output<'backtest'>): VNode {
  const { backtest } = useShop().say.settings;
  return (
    <Card flush id="backtest" title={backtest.title}>
      <Empty>{rules.length > 0 ? backtest.lead(orders) : backtest.none}</Empty>
      <Table
        class="dense"
        rows={rules}
        columns={[
          [
            backtest.rule,
            (result) => <RuleName result={result} isRecommended={result.command === recommended?.command} />,
          ],
          [backtest.flagged, ({ flagged_share }) => shareText(flagged_share)],
          [backtest.shippedSoon, ({ shipped_within_a_day_share }) => shareText(shipped_within_a_day_share)],
          [backtest.endedLate, ({ ended_late_share }) => shareText(ended_late_share)],
          [backtest.caught, ({ late_caught_share }) => shareText(late_caught_share)],
        ]}
      />
      {recommended && <Empty>{backtest.basis[recommended.basis]}</Empty>}
    </Card>
  );
}

function dueRuleOf({ form }: ShopVisit): object {
  return {
    threshold_hours: Number(form.threshold_hours),
    business_days: form.business_days ? Number(form.business_days) : null,
    use_ship_by: 'use_ship_by' in form,
    line_ship_by: 'line_ship_by' in form,
  };
}

async function setShop({ ask, here }: ShopVisit, changes: object): Promise<string> {
  await ask('setShop', changes);
  return withQuery(here, { done: 'saved' });
}

function RemoveShop(): VNode | null {
  const { say, shop, call, may } = useShop();
  if (!call || !may('removeShop') || !mayRemoveShops(call.caller)) return null;
  return (
    <Confirmed
      action="removeShop"
      ask={say.shops.remove}
      warning={say.shops.removeWarning}
      yes={say.shops.removeConfirm}
    >
      <Input name="shop_name" label={say.shops.typeName(shop.name ?? shop.id)} autocomplete="off" required />
    </Confirmed>
  );
}

export const rulesPage: Page = {
  path: '/settings',
  async view({ ask, say }) {
    const backtest = await ask('backtest');
    return (
      <SettingsFrame name="settings" lead={say.settings.rules.lead}>
        <DataWarnings also={backtest.warnings} />
        <div class="columns reversed">
          <RulesForm />
          <Backtest {...backtest} />
        </div>
        <RemoveShop />
      </SettingsFrame>
    );
  },
  actions: {
    async removeShop({ ask, call, shop, form }) {
      const name = shop.name ?? shop.id;
      if (mayRemoveShops(call.caller) && form.shop_name?.trim() !== name)
        throw new ReasonError('VALIDATION_FAILED', { code: 'not_its_name', name }, '', {
          fields: ['shop_name'],
        });
      await ask('removeShop');
      return withQuery(CONSOLE.shops, { done: 'removed' });
    },
    adopt: (visit) => setShop(visit, dueRuleOf(visit)),
    save(visit) {
      const { name, time_zone, language, holidays, max_data_age_hours, use_order_time } = visit.form;
      const typed = {
        ...dueRuleOf(visit),
        name,
        time_zone,
        language,
        use_order_time: use_order_time !== undefined,
        also_count: visit.valuesOf('also_count'),
        weekend: visit.valuesOf('weekend'),
        holidays: holidays?.match(/[^\s,，]+/g) ?? [],
        max_data_age_hours: Number(max_data_age_hours),
        late_rate_limit: Number(visit.form.late_rate_limit),
        weekly_notice: 'weekly_notice' in visit.form,
      };
      const changed = changedFields(visit, storedIn(visit.shop));
      const changes = Object.entries(typed).filter(([field]) => changed.includes(field));
      // New hours alone would end the business days, which this form shows in a field of their own.
      return setShop(visit, { business_days: visit.shop.business_days, ...Object.fromEntries(changes) });
    },
  },
};
