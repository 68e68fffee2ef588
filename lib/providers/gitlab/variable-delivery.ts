import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { GitLabOwnerOptions, ownerOf } from "./owner";
import {
  DeliveryBase,
  DeliveryBaseOptions,
  DeliveryConfig,
  Hcl,
  KeptSettings,
  Payload,
  Props,
  RawResource,
  Resources,
} from "../../public";

/** The options of `Delivery.gitlabVariable`. Give `field` or `template`, or the keys of a JSON object. */
export interface GitLabVariableOptions extends GitLabOwnerOptions, DeliveryBaseOptions {
  /** The variable's name, such as `DB_PASSWORD`. */
  readonly name: string;

  /**
   * The environment whose jobs alone get the variable. It may have a wildcard, as in `review/*`.
   *
   * @default - every job gets it
   */
  readonly environment?: string;

  /**
   * Whether only the pipelines of protected branches and tags get it.
   *
   * @default true
   */
  readonly protectedOnly?: boolean;

  /**
   * Whether GitLab hides the value in job logs. It can do that only for 8 or more characters with no space or line break.
   *
   * @default true
   */
  readonly masked?: boolean;

  /**
   * Whether jobs get the path of a file that holds the value.
   *
   * @default false
   */
  readonly asFile?: boolean;
}

const MAX_LENGTH = 10_000;

/** See `Delivery.gitlabVariable`. The provider reads the value back, so the next apply repeats a write that failed. */
export class GitLabVariableDelivery extends DeliveryBase {
  constructor(private readonly options: GitLabVariableOptions) {
    const { project, group, environment = "*", name } = options;
    const kind = project === undefined ? "GroupVariable" : "ProjectVariable";
    super({ name: kind, names: [project ?? group ?? "", environment === "*" ? "" : environment, name] }, options);
  }

  protected write(scope: Construct, payload: Payload): DeliveryConfig {
    const { name, environment = "*", protectedOnly, masked = true, asFile, adopt } = this.options;
    const owner = ownerOf(scope, this.options);
    Props.requireMatch(scope, "name", name, /^\w{1,255}$/, "up to 255 letters, digits and _");
    Props.requireMatch(
      scope,
      "environment",
      environment,
      /^[\w/${}. *-]{1,255}$/,
      "a name such as production or review/*",
    );
    Props.requireWrittenOut(scope, { masked, asFile });
    const { field, template, keys, templates } = this.options;
    if ((field ?? template ?? keys ?? templates) === undefined) {
      const problem = "is not given, so the variable would be a JSON object, whose values GitLab does not mask in logs";
      const fix = "deliver each field to a variable of its own, or give keys if you need the object";
      throw Props.error(scope, "field", problem, fix);
    }
    const resource = new RawResource(scope, "Resource", {
      ...payload.metaArguments,
      type: `gitlab_${owner.kind}_variable`,
      body: {
        [owner.kind]: owner.id,
        key: name,
        value: payload.text,
        environment_scope: environment,
        masked,
        // Otherwise GitLab would take a `$` in the secret for the start of another variable's name.
        raw: true,
        protected: protectedOnly,
        variable_type: asFile === undefined ? undefined : asFile ? "file" : "env_var",
      },
    });
    const defaults = { protected: true, variable_type: "env_var" };
    new KeptSettings(scope, "Kept", { resource, adopted: adopt !== undefined, paths: Object.keys(defaults), defaults });
    payload.ownText.requireAtMost(MAX_LENGTH, resource, "a GitLab variable");
    if (masked) {
      this.requireMaskable(scope, resource, payload);
    }
    return { resource, target: `the variable ${name} of the ${owner.kind} ${owner.id} for ${environment}` };
  }

  private requireMaskable(scope: Construct, resource: TerraformResource, { ownText, text }: Payload): void {
    const problem = "GitLab cannot mask a value with a space or a line break, or with fewer than 8 characters";
    const fix = 'deliver it as in template: "{{field|base64}}", or set masked to false';
    if (/\s/.test(Hcl.withoutTokens(ownText.text, ""))) {
      throw Props.error(scope, ownText.prop, problem, fix);
    }
    const isMaskable = Hcl.of`nonsensitive(sensitive(length(regexall(${String.raw`^\S{8,}$`}, ${text})) > 0))`;
    Resources.amend(resource, { precondition: Props.condition(scope, "masked", isMaskable, problem, fix) });
  }
}
