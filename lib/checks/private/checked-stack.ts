/** A stack's configuration, with the construct that emits each block. */
import { TerraformElement, TerraformStack } from "cdktf";
import { IConstruct } from "constructs";
import { Block, Configuration } from "../../model/configuration";
import { addressPrefix } from "../../terraform/private/framework";
import { Json, stepsOf } from "../../terraform/private/paths";

export class CheckedStack extends Configuration {
  private readonly constructs = new Map<string, IConstruct>();

  constructor(
    readonly stack: TerraformStack,
    json: Json,
  ) {
    super(json);
    for (const element of stack.node.findAll().filter(TerraformElement.isTerraformElement)) {
      const type = addressPrefix(element);
      if (type && element.cdktfStack === stack) {
        this.constructs.set(`${type}.${element.friendlyUniqueId}`, element);
      }
    }
    for (const { keys, by } of this.description?.generations ?? []) {
      // These locals lead to the timetable of the generations. That decides when a generation ends, but only a rotation
      // adds one. So the rules see each local as a reference to the rotation's marker.
      keys.forEach((local) => this.locals.set(stepsOf(local)[1], `\${${by}.id}`));
    }
  }

  /** The construct that emits a block, or else the stack. */
  constructOf({ address }: Block): IConstruct {
    return this.constructs.get(address) ?? this.stack;
  }
}
