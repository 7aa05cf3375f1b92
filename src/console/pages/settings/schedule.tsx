import type { VNode } from 'preact';
import { ReasonError } from '../../../domain/common/reasons.js';
import { WEEKDAYS } from '../../../domain/shops/shop.js';
import type { Page } from '../../page.js';
import { Aside, Badge, Card, Time } from '../../parts/basics.js';
import { useShop } from '../../parts/context.js';
import { Action, Checks, Form, Input, Select } from '../../parts/fields.js';
import { Table } from '../../parts/table.js';
import { withQuery } from '../../paths.js';
import { SettingsFrame } from './frame.js';

/** In words where it is a time on some days, as this page writes it. Any other cron line is shown as it is. */
function When({ cron }: { cron: string }): VNode {
  const { say } = useShop();
  const [, minute, hour, days] = /^(\d\d?) (\d\d?) \* \* ([0-6](?:,[0-6])*)$/.exec(cron) ?? [];
  if (!minute || !hour || !days) return <code>{cron}</code>;
  const names = WEEKDAYS.filter((_, number) => days.includes(String(number))).map((day) => say.weekday[day]);
  return (
    <span>
      {hour.padStart(2, '0')}:{minute.padStart(2, '0')} · {names.join(' ')}
    </span>
  );
}

function NewSchedule(): VNode {
  const { say, words, shop } = useShop();
  const { schedule } = say.settings;
  return (
    <Card title={schedule.add}>
      <Form class="stack" action="add">
        <Checks
          name="days"
          legend={schedule.days}
          choices={Object.entries(say.weekday)}
          checked={WEEKDAYS.filter((day) => !shop.weekend.includes(day))}
        />
        <div class="row ends">
          <Input name="time" label={schedule.time} type="time" value="08:00" required />
          <Select name="priority" blank={say.overdue.any} choices={Object.entries(words.signs.priority)} />
          <button type="submit" class="primary">
            {schedule.add}
          </button>
        </div>
      </Form>
    </Card>
  );
}

export const schedulePage: Page = {
  path: '/schedule',
  async view({ ask, say, words, may, shop }) {
    const { items } = await ask('listSchedules');
    const { schedule } = say.settings;
    const changes = ({ name, state }: (typeof items)[number]): VNode => (
      <div class="row">
        {state !== 'lost' && (
          <Action action="pause" sends={{ name, paused: String(state === 'active') }} look="link">
            {state === 'active' ? schedule.pause : schedule.resume}
          </Action>
        )}
        <Action action="remove" sends={{ name }} look="link">
          {say.common.remove}
        </Action>
      </div>
    );
    return (
      <SettingsFrame name="schedule" lead={schedule.lead(shop.time_zone)}>
        <Card flush>
          <Table
            rows={items}
            empty={schedule.none}
            columns={[
              [
                say.field.cron,
                ({ cron, priority, fulfiller }) => (
                  <>
                    <When cron={cron} />{' '}
                    {(priority || fulfiller) && (
                      <Aside>
                        {words.signs.focus(
                          priority ? words.signs.priority[priority] : undefined,
                          fulfiller ?? undefined,
                        )}
                      </Aside>
                    )}
                  </>
                ),
              ],
              [words.report.status, ({ state }) => <Badge kind={state}>{schedule.state[state]}</Badge>],
              [
                schedule.next,
                ({ next_run }) => (
                  <>
                    <Time at={next_run} />{' '}
                    {shop.holidays.includes(next_run?.slice(0, 10) ?? '') && (
                      <Aside>{schedule.onHoliday}</Aside>
                    )}
                  </>
                ),
              ],
              [say.settings.change, (item) => (may('removeSchedule') ? changes(item) : '–')],
            ]}
          />
        </Card>
        {may('addSchedule') ? <NewSchedule /> : <Aside>{say.settings.notAdmin}</Aside>}
      </SettingsFrame>
    );
  },
  actions: {
    async add({ ask, may, here, form: { time = '', priority }, valuesOf }) {
      const [, hour, minute] = /^(\d\d):(\d\d)$/.exec(time) ?? [];
      const days = WEEKDAYS.flatMap((day, number) => (valuesOf('days').includes(day) ? number : []));
      if (may('addSchedule') && (!hour || days.length === 0))
        throw new ReasonError('VALIDATION_FAILED', { code: 'no_days' });
      const cron = `${Number(minute)} ${Number(hour)} * * ${days}`;
      await ask('addSchedule', {
        name: `at-${hour}${minute}-on-${days.join('')}-${priority ?? 'all'}`,
        cron,
        priority,
      });
      return withQuery(here, { done: 'saved' });
    },
    async pause({ ask, here, form }) {
      await ask('pauseSchedule', { name: form.name, paused: form.paused === 'true' });
      return withQuery(here, { done: 'saved' });
    },
    async remove({ ask, here, form }) {
      await ask('removeSchedule', { name: form.name });
      return withQuery(here, { done: 'removed' });
    },
  },
};
