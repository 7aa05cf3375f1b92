import type { VNode } from 'preact';
import type { Output } from '../../../contract/index.js';
import { ReasonError } from '../../../domain/common/reasons.js';
import type { ConnectionField, ConnectionUse } from '../../../domain/shops/connections.js';
import { connectionFieldWords } from '../../../domain/words/connection-fields.js';
import type { Page } from '../../page.js';
import { Aside } from '../../parts/basics.js';
import { useShop } from '../../parts/context.js';
import { Check, Form, Input, Select } from '../../parts/fields.js';
import { entryOf } from '../../refusals.js';
import type { ShopVisit } from '../../visit.js';
import { SettingsFrame } from './frame.js';

type Listed = Output<'listConnections'>['items'][number];

/** A form with "password" in a field's name is never held for later. */
const inputName = ({ name, type }: ConnectionField): string =>
  type === 'secret' ? `password_${name}` : name;

/** Few shops need these, so they are folded away. */
const IS_RARE = /^(oauth_.*|timeout|settle_after|give_up_after|statuses)$/;

async function formOf({
  ask,
  query,
}: ShopVisit): Promise<{ kind: string; use: ConnectionUse; fields: ConnectionField[]; stored?: Listed }> {
  const [{ items }, kinds] = await Promise.all([ask('listConnections'), ask('listConnectionKinds')]);
  const present = items.find(({ name }) => name === query.name);
  if (present?.read_only) throw new ReasonError('WRONG_STATUS', { code: 'set_in_file' });
  const stored = present?.revision ? present : undefined;
  const found = kinds.items.find(
    ({ use, kind }) => use === (present?.use ?? query.name) && kind === (query.kind ?? stored?.kind),
  );
  if (!found) throw new ReasonError('NOT_FOUND', { code: 'no_connection' });
  return { ...found, stored };
}

function Field({ field, stored }: { field: ConnectionField; stored?: Listed }): VNode {
  const { say, lang } = useShop();
  const { connections } = say.settings;
  const { label, takes } = connectionFieldWords(field.name, lang);
  const named = {
    name: inputName(field),
    label: field.required || field.default ? label : connections.optional(label),
  };
  const value = stored?.values[field.name] ?? field.default;
  const isKept = stored?.secrets.includes(field.name);
  return (
    <div>
      {field.choices ? (
        <Select {...named} value={value} choices={field.choices.map((each) => [each, each])} />
      ) : (
        <Input
          {...named}
          value={value}
          type={field.type === 'secret' ? 'password' : 'text'}
          autocomplete={field.type === 'secret' ? 'new-password' : 'off'}
          required={field.required && !isKept}
        />
      )}
      <Aside>{isKept ? connections.kept : takes}</Aside>
      {isKept && !field.required && (
        <Check name="clear" value={field.name}>
          {connections.clear(label)}
        </Check>
      )}
    </div>
  );
}

async function view(visit: ShopVisit): Promise<VNode> {
  const { say, to, refusal } = visit;
  const { connections } = say.settings;
  const { kind, use, fields, stored } = await formOf(visit);
  const shown = (isRare: boolean): VNode[] =>
    fields
      .filter(({ name }) => IS_RARE.test(name) === isRare)
      .map((field) => <Field field={field} stored={stored?.kind === kind ? stored : undefined} />);
  const [usual, rare] = [shown(false), shown(true)];
  return (
    <SettingsFrame name="connections" lead={connections.purposes[use]}>
      <Form class="card stack" action="save" sends={{ revision: stored?.revision ?? 'none' }}>
        <h2>{entryOf(connections.kinds, kind) ?? kind}</h2>
        <p>{entryOf(connections.guides, kind)}</p>
        {usual}
        {rare.length > 0 && (
          <details open={refusal !== undefined}>
            <summary>{connections.more}</summary>
            <div class="stack">{rare}</div>
          </details>
        )}
        <div class="row">
          <button type="submit" class="primary">
            {connections.saveAndTest}
          </button>
          <a href={to.page('connections')}>{connections.back}</a>
        </div>
      </Form>
    </SettingsFrame>
  );
}

export const connectionFormPage: Page = {
  path: '/connections/:name',
  view,
  actions: {
    async save(visit) {
      const { ask, form, query, valuesOf, to } = visit;
      const { kind, fields } = await formOf(visit);
      // A blank secret is left out, so that the stored one stays.
      const values = fields.flatMap((field) => {
        const typed = form[inputName(field)];
        const stays = field.type === 'secret' && !typed && !valuesOf('clear').includes(field.name);
        return stays ? [] : [[field.name, typed ?? null]];
      });
      const { name } = await ask('setConnection', {
        name: query.name,
        kind,
        revision: form.revision,
        values: Object.fromEntries(values),
      });
      await ask('testConnection', { name });
      return `${to.page('connections', { done: 'saved' })}#connection-${name}`;
    },
  },
};
