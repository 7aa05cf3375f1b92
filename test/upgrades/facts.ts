// A surface is a list of facts, one a line. `<-` is an input, `->` an output, and `?` means optional:
//   GET /v1/tickets
//   GET /v1/tickets <- query limit?: integer(1..500)
//   GET /v1/tickets -> items[].status: "open" | "resolved"

type Arrow = '<-' | '->';

/** The plain schemas that a value may match, however the document spells the choice. */
function branchesOf(schema, document) {
  const { $ref, anyOf, oneOf, allOf, nullable, ...own } = schema;
  const again = (more) => branchesOf({ ...own, ...more }, document);
  if (nullable) return [...branchesOf({ ...schema, nullable: false }, document), { type: 'null' }];
  if ($ref)
    return again(
      $ref
        .split('/')
        .slice(1)
        .reduce((node, key) => node[key], document),
    );
  if (anyOf ?? oneOf) return (anyOf ?? oneOf).flatMap(again);
  if (allOf)
    return allOf.reduce(
      (sofar, part) => sofar.flatMap((one) => branchesOf(part, document).map((other) => both(one, other))),
      [own],
    );
  return Array.isArray(own.type) ? own.type.flatMap((type) => again({ type })) : [own];
}

const both = (one, other) => ({
  ...one,
  ...other,
  properties: { ...one.properties, ...other.properties },
  required: [...(one.required ?? []), ...(other.required ?? [])],
});

const valuesOf = (schema) => ('const' in schema ? [schema.const] : schema.enum);

/** Only an input's bounds are a promise. For a text or a list they are its length. */
function typesOf(schema, arrow: Arrow): string[] {
  const values = valuesOf(schema);
  if (values) return values.map((value) => JSON.stringify(value));
  const [min, max] = [
    schema.minimum ?? schema.exclusiveMinimum ?? schema.minLength ?? schema.minItems,
    schema.maximum ?? schema.exclusiveMaximum ?? schema.maxLength ?? schema.maxItems,
  ].map((bound) => (Math.abs(bound) < Number.MAX_SAFE_INTEGER ? bound : ''));
  const bounds = arrow === '<-' && `${min}${max}` ? `(${min}..${max})` : '';
  return [`${schema.type ?? 'any'}${bounds}`];
}

/** Gives the facts of `subject`'s schemas. `document` is what a `$ref` points into. */
export function factsFor(subject: string, arrow: Arrow, document) {
  const branches = (schema) => branchesOf(schema, document);

  /** Objects told apart by a tag, such as a desk's `kind`, each keep their own fields. */
  function variantsOf(objects) {
    const tagsOf = (object, key) =>
      branches(object.properties?.[key] ?? {}).flatMap((each) => valuesOf(each) ?? []);
    const isTag = (key) =>
      objects.every((object) => object.required?.includes(key) && tagsOf(object, key).length > 0);
    const key =
      objects.length > 1 &&
      Object.keys(objects[0].properties ?? {})
        .sort()
        .find(isTag);
    if (!key) return [];
    const tags = new Set(objects.flatMap((object) => tagsOf(object, key)));
    return [...tags].map((tag) => [
      `(${key}=${tag})`,
      objects.filter((object) => tagsOf(object, key).includes(tag)),
    ]);
  }

  function fieldsOf(path: string, objects, above): string[] {
    const inside = (name: string) => (path ? `${path}.${name}` : name);
    const names = new Set(objects.flatMap(({ properties }) => Object.keys(properties ?? {})));
    const records = objects
      .map((object) => object.additionalProperties)
      .filter((each) => Object.keys(each ?? {}).length > 0);
    return [
      ...[...names].flatMap((name) => {
        const anyOf = objects.flatMap(({ properties }) => properties?.[name] ?? []);
        return facts(
          inside(name),
          { anyOf },
          objects.every(({ required }) => required?.includes(name)),
          above,
        );
      }),
      ...(records.length > 0 ? facts(inside('*'), { anyOf: records }, false, above) : []),
    ];
  }

  /** An empty path is the whole body. `above` ends the walk where a schema holds itself. */
  function facts(path: string, schema, required = true, above: string[] = []): string[] {
    const all = branches(schema);
    const types = [...new Set(all.flatMap((each) => typesOf(each, arrow)))].sort();
    const own = path ? [`${subject} ${arrow} ${path}${required ? '' : '?'}: ${types.join(' | ')}`] : [];
    const shape = JSON.stringify(all);
    if (above.includes(shape)) return own;
    const trail = [...above, shape];
    const objects = all.filter(({ type }) => type === 'object');
    const variants = variantsOf(objects).flatMap(([label, some]) => [
      `${subject} ${arrow} ${path}${label}?: object`,
      ...fieldsOf(path + label, some, trail),
    ]);
    const items = all.flatMap((each) => each.items ?? []);
    return [
      ...own,
      ...(variants.length > 0 ? variants : fieldsOf(path, objects, trail)),
      ...(items.length > 0 ? facts(`${path}[]`, { anyOf: items }, true, trail) : []),
    ];
  }
  return facts;
}

function parse(line: string) {
  const [, subject, arrow, path, optional, types] = /^(.+?) (<-|->) (.+?)(\?)?: (.+)$/.exec(line) ?? [];
  if (!arrow) return { line, key: line };
  const parent = path.includes('.') ? `${subject} ${arrow} ${path.replace(/\.[^.]*$/, '')}` : subject;
  const isField = !path.endsWith('[]');
  return {
    line,
    key: `${subject} ${arrow} ${path}`,
    arrow,
    parent,
    isField,
    optional,
    types: types.split(' | '),
  };
}

const isValue = (type: string) => /^(["\d-]|true$|false$)/.test(type);

function rangeOf(type: string) {
  if (isValue(type)) {
    const value = JSON.parse(type);
    const size = value.length ?? Number(value);
    return { name: Number.isInteger(value) ? 'integer' : typeof value, min: size, max: size };
  }
  const [, name, min, max] = /^(\w+)(?:\((.*)\.\.(.*)\))?$/.exec(type);
  return { name, min: Number(min || -Infinity), max: Number(max || Infinity) };
}

function covers(wide: string, narrow: string) {
  if (wide === 'any' || wide === narrow) return true;
  if (isValue(wide)) return false;
  const [outer, inner] = [rangeOf(wide), rangeOf(narrow)];
  const isSameKind = outer.name === inner.name || (outer.name === 'number' && inner.name === 'integer');
  return isSameKind && outer.min <= inner.min && outer.max >= inner.max;
}

const coversAll = (wide: string[], narrow: string[]) =>
  narrow.every((type) => wide.some((each) => covers(each, type)));

function stillHolds(was, now) {
  if (!was.arrow) return true;
  if (was.arrow === '<-') return (now.optional || !was.optional) && coversAll(now.types, was.types);
  // An output may gain values of a kind that it already had, and may lose none.
  const kindsOf = ({ types }) => types.map((type) => rangeOf(type).name);
  return (
    (was.optional || !now.optional) &&
    coversAll(kindsOf(was), kindsOf(now)) &&
    coversAll(now.types, was.types.filter(isValue))
  );
}

/** A field may be required inside something that no older program sends. */
const couldBeSent = (fact) => fact && (fact.types?.includes('object') ?? true);

/** Each way in which `current` would break a program written against `released`. */
export function breaches(released: string[], current: string[]): string[] {
  const [before, after] = [released, current].map(
    (lines) => new Map(lines.map(parse).map((fact) => [fact.key, fact])),
  );
  const found = [];
  for (const [key, was] of before) {
    const now = after.get(key);
    if (!now) found.push(`gone: ${was.line}`);
    else if (!stillHolds(was, now)) found.push(`changed: ${was.line}, now ${now.line}`);
  }
  for (const [key, { arrow, optional, isField, parent, line }] of after)
    if (arrow === '<-' && isField && !optional && !before.has(key) && couldBeSent(before.get(parent)))
      found.push(`newly required: ${line}`);
  return found;
}
