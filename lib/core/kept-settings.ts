import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Props } from "../props";
import { Hcl, Marker, RawResource, Remedy, Resources, Synthesis } from "../terraform";
import { isObject, Json, stepsOf } from "../terraform/private/paths";

/** The props of `KeptSettings`. */
export interface KeptSettingsProps {
  /** The resource that may be adopted. */
  readonly resource: TerraformResource;

  /** Whether the construct has an `adopt` prop now. Create this construct either way. */
  readonly adopted: boolean;

  /** The arguments to keep, as in `ignore_changes`: such as `description` or `metadata[0].labels`. */
  readonly paths: string[];

  /**
   * By path, the value of a resource that was never adopted.
   *
   * @default - none: the argument is unset, and the provider's default is empty, 0 or false
   */
  readonly defaults?: Record<string, unknown>;
}

/**
 * Leaves the settings of an adopted resource as they are, where the program gives none.
 *
 * While `adopt` is set, those arguments are ignored, and a marker notes their live values. Afterwards the arguments take
 * the noted values. So removing `adopt` erases nothing, and removing a prop then takes effect as on any resource.
 */
export class KeptSettings extends Construct {
  private readonly found: Marker;
  private readonly defaults: Record<string, unknown>;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: KeptSettingsProps,
  ) {
    super(scope, id);
    this.defaults = props.defaults ?? {};
    this.found = new Marker(this, "Resource", { record: props.adopted ? undefined : "{}" });
    Synthesis.whenComplete(this, { run: () => this.wire() });
  }

  /** An expression for the kept value of a path, or else its default. */
  public value(path: string): string {
    return Hcl.of`try(jsondecode(${this.found.recorded})[${path}], ${this.defaults[path]})`;
  }

  private wire(): void {
    const { resource, adopted, paths } = this.props;
    const body = Resources.body(resource);
    const unset = paths.filter((path) => (argumentAt(body, path.split(".")) ?? null) === null);
    const filled = adopted ? unset.filter((path) => this.defaults[path] !== undefined) : unset;
    const values = filled.map((path) => (adopted ? this.defaults[path] : this.value(path)));
    Resources.edit(resource, {
      edit: (json) => filled.forEach((path, i) => Object.assign(json, withArgument(json, path.split("."), values[i]))),
    });
    if (adopted) {
      Resources.amend(resource, { ignoreChanges: unset });
      this.found.addOverride("input", Hcl.of`jsonencode(merge({}, ${unset.map((path) => this.noted(path))}...))`);
      this.stopOnRemovedProp(unset);
    }
  }

  /** An object with the live value under its path. It is empty for a default, which providers spell in several ways. */
  private noted(path: string): string {
    const live = Hcl.of`try(${Hcl.code(`${Resources.address(this.props.resource)}.${path}`)}, null)`;
    const blank = [null, "", [], {}, ...(path in this.defaults ? [this.defaults[path]] : [0, false])];
    return Hcl.of`{for value in [${live}] : ${path} => value if !contains(${blank.map((one) => JSON.stringify(one))}, jsonencode(value))}`;
  }

  /** An ignored argument cannot be reset. So a second marker remembers which were once given, and stops the plan. */
  private stopOnRemovedProp(unset: string[]): void {
    const { resource, paths } = this.props;
    const keyOf = (path: string): string => stepsOf(path).at(-1) as string;
    const input = Object.fromEntries(paths.map((path) => [keyOf(path), !unset.includes(path)]));
    const given = new RawResource(this, "Given", { type: "terraform_data", body: { input } });
    const keys = Object.fromEntries(paths.map((path) => [path, keyOf(path)]));
    const left = Hcl.of`[for path in keys(jsondecode(${this.found.recorded})) : path if self.input[${keys}[path]]]`;
    const problem = `the program no longer gives ${Hcl.of`join(", ", ${left})`} of ${resource.node.path}, and while adopt is set the live value stays`;
    Resources.amend(given, {
      ignoreChanges: unset.map((path) => `input.${keyOf(path)}`),
      postcondition: {
        condition: Hcl.of`(length(${left}) == 0)`,
        message: `${Props.message(this.node.scope as Construct, "adopt", problem, "give the default value instead, or remove adopt in the same edit")}. Or keep the live value.`,
        remedy: Remedy.replace(given).withRisk("keeps a setting that the program no longer gives"),
      },
    });
  }
}

/** JSON may give a list of one block as that block alone. */
const blockIn = (body: Json, step: string): Json => {
  const [block] = [body[step.replace("[0]", "")]].flat();
  return isObject(block) ? block : {};
};

function argumentAt(body: Json, [step, ...rest]: string[]): unknown {
  return rest.length === 0 ? body[step] : argumentAt(blockIn(body, step), rest);
}

function withArgument(body: Json, [step, ...rest]: string[], value: unknown): Json {
  const inner = rest.length === 0 ? value : withArgument(blockIn(body, step), rest, value);
  return { ...body, [step.replace("[0]", "")]: inner };
}
