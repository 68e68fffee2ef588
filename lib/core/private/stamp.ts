/** The `terraform_data` resources that the recipes are made of. */
import { Construct } from "constructs";
import { amend, Body } from "./amend";
import { RawResource } from "./elements";
import { hcl, text } from "./hcl";
import { inputError } from "./input";

/** A `terraform_data` whose `id` is new, and unknown at plan, exactly when one of its triggers changes. */
export class Marker extends RawResource {
  private readonly triggers: Body;

  /**
   * @param memo A value that is recorded when the marker is created, and kept until it is replaced. Never a secret:
   * Terraform copies it to `output`, which plans print.
   */
  constructor(scope: Construct, id: string, triggers: Body, memo?: string) {
    const escaped = text(triggers);
    super(scope, id, "terraform_data", { input: memo, triggers_replace: escaped });
    this.triggers = escaped;
    if (!/^[A-Za-z_]/.test(this.friendlyUniqueId)) {
      const problem = `the Terraform name ${this.friendlyUniqueId} does not start with a letter`;
      throw inputError(scope, "id", problem, "start the id of the outermost construct in the stack with one");
    }
    if (memo !== undefined) {
      amend(this, { ignoreChanges: ["input"] });
    }
  }

  get id(): string {
    return this.getStringAttribute("id");
  }

  /** The recorded value. Unlike `id` it is known at plan, if what it records is. */
  get memo(): string {
    return this.getStringAttribute("input");
  }

  addTrigger(name: string, value: unknown): void {
    this.triggers[text(name)] = text(value);
  }
}

const THIS_RUN = hcl`plantimestamp()`;

/** A marker that records which run created it. Runs whose plans start within one second count as one. */
export class Stamp extends Marker {
  constructor(scope: Construct, id: string, triggers: Body) {
    super(scope, id, triggers, THIS_RUN);
  }
}

/**
 * For a postcondition on a stamp: whether it is from the run that created a resource, and so follows a good write.
 *
 * @param born A stamp that is replaced whenever the resource is created.
 * @param adopted Whether the resource may be older than `born`, whose first stamp then follows an update instead.
 */
export function createdInSameRun(scope: Construct, born: Stamp, adopted = false): string {
  return adopted
    ? hcl`(self.input == ${born.memo} && self.input != ${new Marker(scope, "FirstSeen", {}, born.memo).memo})`
    : hcl`(self.input == ${born.memo})`;
}
