/** Terraform computes the fingerprint of `parameters`, so Terraform judges it: all the samples in one plan. */
import { TerraformStack, TerraformVariable } from "cdktf";
import * as fc from "fast-check";
import { IbmProvider, StableServiceCredential } from "../../lib";
import { ALL_TOOLS, scenario } from "../lab";

const SEED = 5739;
const DEFAULTS: Record<string, string> = { HMAC: "false", tier: "1", note: 'a "${b}"' };
const BASE = { instanceId: "sm", name: "cos", sourceServiceCrn: "crn:v1:bluemix:public:cos:global:a/1:cos::" };

type Value = string | number | boolean | null;

/** What the parameters mean: the entries that are no default. Few values, so that near misses are common. */
const meaning = fc.record(
  {
    HMAC: fc.constant("true"),
    tier: fc.constantFrom("0", "2", "1.5", "01"),
    note: fc.constantFrom("", "a", 'a "$${b}"', "%{if}\n\\"),
    "a.b": fc.constantFrom("false", "False", "null", "1"),
  },
  { requiredKeys: [], noNullPrototype: true },
) as fc.Arbitrary<Record<string, string>>;

/** The ways to write one entry; undefined leaves it out. */
function spellingsOf(key: string, meant: string | undefined): (Value | undefined)[] {
  const value = meant ?? DEFAULTS[key];
  return [
    ...(meant === undefined ? [undefined, null] : []),
    ...(value === undefined ? [] : [value]),
    ...(value === "true" || value === "false" ? [value === "true"] : []),
    ...(String(Number(value)) === value ? [Number(value)] : []),
    ...(key === "HMAC" ? [value.toUpperCase()] : []),
  ];
}

const spelling = (meant: Record<string, string>) =>
  fc.record({
    entries: fc
      .shuffledSubarray(["HMAC", "tier", "note", "a.b"], { minLength: 4 })
      .chain((keys) =>
        fc.tuple(...keys.map((key) => fc.tuple(fc.constant(key), fc.constantFrom(...spellingsOf(key, meant[key]))))),
      ),
    form: fc.constantFrom("literal", "token values", "token map", "sensitive token map"),
  });

const cases = fc.sample(
  meaning.chain((meant) => fc.tuple(fc.constant(meant), fc.array(spelling(meant), { minLength: 4, maxLength: 4 }))),
  { seed: SEED, numRuns: 30 },
);

scenario(
  "equivalent parameters give one fingerprint, and different ones give different ones",
  async (ws) => {
    const samples: { meaning: string; marker: string; written: string }[] = [];
    const variables: Record<string, unknown> = {};
    const token = (stack: TerraformStack, value: unknown, type = "any", sensitive = false) => {
      const name = `v${Object.keys(variables).length}`;
      variables[name] = value;
      return new TerraformVariable(stack, name, { type, sensitive, nullable: true }).value;
    };

    const resolved = ws.synth((stack) => {
      new IbmProvider(stack, "ibm");
      const add = (meant: object, parameters: Record<string, unknown> | undefined, written: unknown) => {
        const id = `C${samples.length}`;
        const cos = new StableServiceCredential(stack, id, { ...BASE, parameters, parameterDefaults: DEFAULTS });
        const marker = cos.node.findAll().find(({ node }) => node.id.startsWith("Fingerprint"));
        const { friendlyUniqueId } = marker as unknown as { friendlyUniqueId: string };
        const key = JSON.stringify(Object.entries(meant).sort());
        samples.push({ meaning: key, marker: friendlyUniqueId, written: JSON.stringify(written) });
      };
      for (const empty of [undefined, null as unknown as undefined, {}]) {
        add({}, empty, empty);
      }
      for (const [value, type] of [[null], [{}], [null, "map(string)"], [{}, "map(bool)"]] as [unknown, string?][]) {
        add({}, token(stack, value, type), [value, type]);
      }
      for (const [meant, spellings] of cases) {
        for (const { entries, form } of spellings) {
          const given = entries.filter(([, value]) => value !== undefined);
          const map = Object.fromEntries(given.map(([k, v]) => [k, form === "token values" ? token(stack, v) : v]));
          add(meant, form.endsWith("map") ? token(stack, map, "any", form.startsWith("sensitive")) : map, [
            form,
            given,
          ]);
        }
      }
      return JSON.parse(JSON.stringify(stack.toTerraform()));
    });

    // The markers alone: their expressions are the product's own, and the secrets would only cost time.
    const markers = samples.map(({ marker }) => [marker, resolved.resource.terraform_data[marker]]);
    const variable = Object.entries(variables).map(([name, value]) => [
      name,
      { ...resolved.variable[name], default: value },
    ]);
    ws.configure({ variable: Object.fromEntries(variable), resource: { terraform_data: Object.fromEntries(markers) } });
    await ws.plan();
    const { resource_changes: changes } = await ws.planJson();
    const fingerprints = new Map<string, string>();
    for (const { name, change } of changes) {
      fingerprints.set(name, change.after.triggers_replace.value);
    }

    const wrong = samples.flatMap((a, i) =>
      samples
        .slice(0, i)
        .filter((b) => (a.meaning === b.meaning) !== (fingerprints.get(a.marker) === fingerprints.get(b.marker)))
        .map((b) => `${a.written} and ${b.written}`),
    );
    expect(wrong).toEqual([]);
    expect(new Set(fingerprints.values()).size).toBeGreaterThan(20);
    // The SHA-256 of {}, which users' state holds.
    expect(fingerprints.get(samples[0].marker)).toBe(
      "44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a",
    );
  },
  ALL_TOOLS,
);
