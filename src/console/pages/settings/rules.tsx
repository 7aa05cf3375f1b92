import type { VNode } from 'preact';
import type { Output } from '../../../contract/index.js';
import type { RuleResult } from '../../../domain/history/backtest.js';
import { Terms } from '../../../domain/imports/records.js';
import type { Page } from '../../page.js';
import { Aside, Badge, Card, Empty } from '../../parts/basics.js';
import { shareText } from '../../parts/charts.js';
import { useShop } from '../../parts/context.js';
import { DataWarnings } from '../../parts/data.js';
import { Action, Check, Checks, Form, Input, Select, TextArea } from '../../parts/fields.js';
import { Table } from '../../parts/table.js';
import { withQuery } from '../../paths.js';
import type { ShopVisit } from '../../visit.js';
import { ZoneField } from '../shops.js';
import { SettingsFrame } from './frame.js';

function RulesForm(): VNode {
  const { say, shop, may } = useShop();
  const { rules } = say.settings;
  return (
    <Form class="card" action="save">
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
  const { say, may } = useShop();
  const { backtest } = say.settings;
  const { threshold_hours, business_days, use_ship_by, line_ship_by } = result.changes;
  const span =
    business_days === null ? backtest.hours(threshold_hours) : backtest.businessDays(business_days);
  const stated = { 'ship-by': backtest.shipBy, 'line-ship-by': backtest.lineShipBy }[result.rule];
  const sends = {
    threshold_hours: String(threshold_hours),
    business_days: business_days?.toString(),
    use_ship_by: use_ship_by ? 'yes' : undefined,
    line_ship_by: line_ship_by ? 'yes' : undefined,
  };
  return (
    <>
      <p>{stated?.(span) ?? span}</p>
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
      </SettingsFrame>
    );
  },
  actions: {
    adopt: (visit) => setShop(visit, dueRuleOf(visit)),
    save(visit) {
      const { name, time_zone, language, holidays, max_data_age_hours, use_order_time } = visit.form;
      return setShop(visit, {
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
      });
    },
  },
};
