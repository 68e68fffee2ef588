/** The variables and outputs of the ready-made modules. */
import { TerraformOutput, TerraformVariable } from "cdktf";
import {
  CredentialBase,
  CredentialModule,
  Duration,
  Hcl,
  Props,
  RawProvider,
  Resources,
  RotationSchedule,
  RotationStrategy,
  SecretValue,
  Marker,
  Synthesis,
} from "../../lib";

export interface Input {
  readonly type?: string;
  /** Left out, the variable is required. */
  readonly default?: unknown;
  readonly sensitive?: boolean;
  /** What the value must be, in words that follow "must be", and as a pattern or as an expression on a value that is not null. */
  readonly rule?: [words: string, test: RegExp | ((value: string) => string)];
}

export function input(
  module: CredentialModule,
  name: string,
  description: string,
  options: Input = {},
): TerraformVariable {
  const { type = "string", sensitive, rule } = options;
  const variable = new TerraformVariable(module, name, {
    type,
    description,
    sensitive,
    nullable: options.default === null ? undefined : false,
  });
  if (options.default !== undefined) {
    // cdktf would leave out null, and an override drops an empty list or map.
    Synthesis.editStack(module, {
      edit: (json) => Object.assign((json.variable as Record<string, object>)[name], { default: options.default }),
    });
  }
  if (rule) {
    const [words, test] = rule;
    const value = Hcl.of`${Hcl.code(`var.${name}`)}`;
    const holds = test instanceof RegExp ? Hcl.of`can(regex(${test.source}, ${value}))` : test(value);
    variable.addValidation({
      condition: Hcl.of`(${value} == null ? true : ${holds})`,
      errorMessage: `${name} must be ${words}.`,
    });
  }
  return variable;
}

export const text = (...args: Parameters<typeof input>): string => input(...args).stringValue;

export const wholeNumber = (min: number, max: number): Input["rule"] => [
  `a whole number from ${min} to ${max}`,
  (value) => Hcl.of`(${value} >= ${min} && ${value} <= ${max} && ${value} % 1 == 0)`,
];

export const NOT_BLANK: Input["rule"] = ["text that is not blank", /\S/];

export function output(module: CredentialModule, name: string, description: string, value: string | SecretValue): void {
  const sensitive = typeof value !== "string";
  // A variable may have the same name.
  const declared = new TerraformOutput(module, `output-${name}`, {
    description,
    sensitive,
    value: sensitive ? value.unsafeUnwrap() : value,
  });
  declared.overrideLogicalId(name);
}

export function version(module: CredentialModule, credential: CredentialBase): void {
  output(
    module,
    "version",
    "A value that is not secret and changes with the credential, such as for a pod's annotation.",
    credential.version,
  );
}

export function provider(module: CredentialModule, source: string, constraint: string): void {
  const name = source.split("/")[1].toLowerCase();
  new RawProvider(module, name, { name, source, version: constraint, settings: {} });
}

/** The variable `keep_previous_days`, as a strategy. */
export function keeping(module: CredentialModule, schedule: RotationSchedule): RotationStrategy {
  const description =
    "How many days the previous credential works after a rotation. The first apply after that ends it.";
  const days = input(module, "keep_previous_days", description, {
    type: "number",
    default: 7,
    rule: wholeNumber(1, 36500),
  }).numberValue;
  const fits = Hcl.of`(${days} <= ${schedule.every?.toDays()})`;
  Resources.amend(schedule.resource, {
    precondition: Props.condition(module, "keep_previous_days", fits, "is longer than rotation_days", "shorten it"),
  });
  return RotationStrategy.keepPrevious({ duration: Duration.days(days) });
}

/** The variable `wait_for`, by which the caller names the readers that the previous credential must outlive. */
export function waitFor(module: CredentialModule, credential: CredentialBase): void {
  const description =
    "The ids of your resources that read the outputs. `keep_previous_days` then counts from when they were written, and a " +
    "plan stops before it ends a credential that they may still hold.";
  const readers = input(module, "wait_for", description, { type: "list(string)", default: [] });
  const marker = new Marker(credential, "Readers", { record: Hcl.of`length(${readers.listValue})` });
  credential.waitFor(marker);
}
