/** The `parameters` of a service credential. The provider takes strings, and sends exactly "true" and "false" as booleans. */
import { Construct } from "constructs";
import { requireCrn } from "./crn";
import { LifecycleCondition, Hcl, Props } from "../../../public";

const BUILT_IN_DEFAULTS = { HMAC: "false" };
const SERVICE_ID = "serviceid_crn";
const BOOLEANS = ["true", "false"];

type Entry = [string, unknown];

export interface Parameters {
  /** The resource's argument. */
  readonly argument: unknown;
  readonly defaults: Record<string, unknown>;
  /** Whether the credential has HMAC keys; undefined if only Terraform knows. */
  readonly hmac?: boolean;
  /** Checks the keys that only Terraform knows. */
  readonly precondition?: LifecycleCondition;
}

export function parameters(scope: Construct, given: unknown, furtherDefaults: unknown): Parameters {
  Props.requireFlatMap(scope, "parameters", given);
  Props.requireFlatMap(scope, "parameterDefaults", furtherDefaults);
  if (Hcl.isToken(furtherDefaults) || entriesOf(furtherDefaults).flat().some(Hcl.isToken)) {
    const problem = "holds a token, whose change could not be told from a change of parameters";
    throw Props.error(scope, "parameterDefaults", problem, "write the defaults out");
  }
  const declared = entriesOf(furtherDefaults).map(([key, value]): Entry => {
    const lower = String(value).toLowerCase();
    return [key, BOOLEANS.includes(lower) ? lower : value];
  });
  const defaults = { ...BUILT_IN_DEFAULTS, ...checked(scope, "parameterDefaults", declared, BUILT_IN_DEFAULTS) };
  const values = checked(scope, "parameters", entriesOf(given), defaults);

  const hmac = values.HMAC ?? defaults.HMAC;
  const keysAreKnown = !Hcl.isToken(given) && !Object.keys(values).some(Hcl.isToken);
  const known = { defaults, hmac: keysAreKnown && !Hcl.isToken(hmac) ? hmac === "true" : undefined };
  if (keysAreKnown && !Object.values(values).some(Hcl.isToken)) {
    return { ...known, argument: Object.keys(values).length > 0 ? values : null };
  }
  const flags = Object.keys(defaults).filter((key) => isFlag(defaults, key));
  const spelled = Hcl.of`(contains(${flags}, k) ? lower(tostring(v)) : tostring(v))`;
  const map = Hcl.of`merge({}, ${Hcl.isToken(given) ? given : values})`;
  return {
    ...known,
    argument: Hcl.of`{for k, v in ${map} : k => ${spelled} if v != null}`,
    precondition: keysAreKnown ? undefined : keysInTheirCase(scope, map, knownKeys(defaults)),
  };
}

function knownKeys(defaults: Record<string, unknown>): string[] {
  return [...Object.keys(defaults), SERVICE_ID];
}

function keysInTheirCase(scope: Construct, map: string, known: string[]): LifecycleCondition {
  const lower = known.map((key) => key.toLowerCase());
  const problem = `keys are case-sensitive, and one differs only in case from one of ${known.join(", ")}`;
  const fix = "write it so, and note that cdktf lowers the keys in a TerraformVariable's default";
  const valid = Hcl.of`alltrue([for k in keys(${map}) : contains(${known}, k) || !contains(${lower}, lower(k))])`;
  return Props.condition(scope, "parameters", valid, problem, fix);
}

function entriesOf(map: unknown): Entry[] {
  return typeof map === "object" && map !== null && !Hcl.isToken(map)
    ? Object.entries(map).filter(([, value]) => value !== undefined && value !== null)
    : [];
}

/** Whether a key takes a boolean, which may then come in any letter case. */
function isFlag(defaults: Record<string, unknown>, key: string): boolean {
  return BOOLEANS.includes(defaults[key] as string);
}

function checked(
  scope: Construct,
  prop: string,
  entries: Entry[],
  defaults: Record<string, unknown>,
): Record<string, unknown> {
  const known = knownKeys(defaults);
  return Object.fromEntries(
    entries.map(([key, value]) => {
      const meant = known.find((name) => name.toLowerCase() === key.toLowerCase());
      if (meant !== undefined && !known.includes(key)) {
        throw Props.error(
          scope,
          prop,
          `keys are case-sensitive, so ${Props.shown(key)} is not ${meant}`,
          `write ${meant}`,
        );
      }
      if (Hcl.isToken(value)) {
        return [key, value];
      }
      if (key === SERVICE_ID) {
        requireCrn(scope, `${prop}.${key}`, String(value), "service id");
      }
      return [
        key,
        isFlag(defaults, key) ? Props.oneOf(scope, `${prop}.${key}`, String(value), BOOLEANS) : String(value),
      ];
    }),
  );
}
