/** Holds the catalog to the schemas of the real providers that the lab has. */
import { execFileSync } from "child_process";
import * as path from "path";
import { SECRET_NAME, TypeFacts, TYPES } from "../../lib/catalog";
import { lab, scenario } from "../lab";
import { PROVIDER_SETS } from "../lab/environment";

interface Block {
  attributes?: Record<string, { type?: unknown; nested_type?: Block; sensitive?: boolean; computed?: boolean }>;
  block_types?: Record<string, { block: Block }>;
}

/** Each attribute and nested block, by its path. */
function attributesOf({
  attributes = {},
  block_types: blocks = {},
}: Block): [string, { sensitive?: boolean; type?: unknown }][] {
  const below = (name: string, block: Block = {}) =>
    attributesOf(block).map(([inner, flags]): [string, object] => [`${name}.${inner}`, flags]);
  // A list of objects, as in ["list", ["object", { name: "string" }]], is a nested block in all but its form.
  const asBlock = (type: unknown): Block | undefined => {
    const [kind, inner] = Array.isArray(type) ? type : [];
    const members = Object.entries(kind === "object" ? inner : {}).map(([name, member]) => [name, { type: member }]);
    return kind === "object" ? { attributes: Object.fromEntries(members) } : kind && asBlock(inner);
  };
  return [
    ...Object.entries(attributes),
    ...Object.entries(attributes).flatMap(([name, { type, nested_type }]) => below(name, nested_type ?? asBlock(type))),
    ...Object.entries(blocks).flatMap(([name, { block }]): [string, object][] => [[name, {}], ...below(name, block)]),
  ];
}

function namedIn(facts: TypeFacts): string[] {
  const { stale, missing, serviceRotation: rotation } = facts;
  return [
    [facts.namedBy, facts.issued, facts.given, facts.rotatedBy, facts.replacedBy, facts.digests, facts.attributes],
    [
      facts.generationName,
      facts.issuedAt,
      facts.expiresAt,
      facts.logsInIf,
      facts.defaults?.argument,
      facts.unsettled?.paths,
    ],
    [
      facts.certificate,
      facts.revision?.split(".")[0],
      facts.rewritten,
      facts.generates,
      facts.lease?.from,
      facts.lease?.seconds,
    ],
    [facts.renewal?.when, facts.renewal?.before, facts.renewal?.lifetime],
    [stale?.attribute, stale?.after, missing?.attribute, missing?.after],
    [rotation?.when, rotation?.every, rotation?.unit, rotation?.expression, rotation?.nextAt, rotation?.of],
  ]
    .flat(2)
    .filter((name) => name !== undefined);
}

/** The name of a type that is itself a credential or its copy, and no service that merely has one. */
const CREDENTIAL_TYPE =
  /_(keys?|password|secret(_id|_version)?|token|credentials?|user|login_profile|key_pair)(_v\d)?$/;

scenario(
  "every type and attribute of the catalog exists, and every credential type is in it",
  async (ws) => {
    const sources = Object.keys(PROVIDER_SETS.current);
    const names = sources.map((source) => path.basename(source));
    ws.configure({ terraform: { required_providers: Object.fromEntries(names.map((name) => [name, {}])) } });
    await ws.run("version");
    const options = { cwd: ws.dir, env: ws.environment(), maxBuffer: 2 ** 28 };
    const json = JSON.parse(`${execFileSync(lab().tools[ws.tool], ["providers", "schema", "-json"], options)}`);
    const kinds = {
      "": "resource_schemas",
      "data.": "data_source_schemas",
      "ephemeral.": "ephemeral_resource_schemas",
    };
    const schemas = new Map(
      Object.values<Record<string, Record<string, { block: Block }>>>(json.provider_schemas).flatMap((provider) =>
        Object.entries(kinds).flatMap(([prefix, kind]) =>
          Object.entries(provider[kind] ?? {}).map(([type, { block }]) => [prefix + type, block] as const),
        ),
      ),
    );
    const mistakes = (types: Record<string, TypeFacts>) =>
      Object.entries(types)
        .filter(([type]) => names.includes(type.replace(/^\w+\./, "").split("_")[0]))
        .flatMap(([type, facts]) => {
          const real = new Map(attributesOf(schemas.get(type) ?? {}));
          return schemas.has(type) ? namedIn(facts).flatMap((name) => (real.has(name) ? [] : `${type}.${name}`)) : type;
        });

    // The lab's release of the github provider is older than these names.
    expect(mistakes(TYPES).filter((name) => !/^github_\w+\.value(_encrypted)?$/.test(name))).toEqual([]);
    expect(mistakes({ aws_iam_key: {}, random_password: { issued: ["value"] } })).toEqual([
      "aws_iam_key",
      "random_password.value",
    ]);

    const hasSecret = (block: Block) =>
      attributesOf(block).some(
        ([name, { sensitive, type }]) => sensitive || (type === "string" && SECRET_NAME.test(name)),
      );
    const credentials = [...schemas].filter(
      ([type, block]) => !type.includes(".") && CREDENTIAL_TYPE.test(type) && hasSecret(block),
    );
    expect(credentials.length).toBeGreaterThan(50);
    expect(credentials.map(([type]) => type).filter((type) => !TYPES[type]?.role)).toEqual([]);
  },
  { grid: ["terraform+current"], always: ["terraform+current"] },
);
