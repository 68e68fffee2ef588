/** What a stack's `cdk.tf.json` says, beyond what a plan shows. A folder of HCL files has none, and so says nothing. */
import * as fs from "fs";
import * as path from "path";
import {
  Description,
  DESCRIPTION_VARIABLE,
  MarkerRole,
  parseDescription,
} from "../../terraform/private/description-format";
import { isObject, Json, stepsOf } from "../../terraform/private/paths";
import { COMMENT_KEY, ConditionComment, RemedyData } from "../../terraform/private/remedy-format";
import { CommandError } from "../outcome";

export const STACK_FILE = "cdk.tf.json";

export class StackFile {
  static in(dir: string): StackFile {
    const file = path.join(dir, STACK_FILE);
    let json;
    try {
      json = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : {};
    } catch {
      // The parser's message would quote the file, which may hold a secret.
      throw new CommandError(`${file}: cannot be read as JSON; run cdktf synth again`);
    }
    return new StackFile(json);
  }

  readonly description?: Description;

  constructor(private readonly json: Json) {
    this.description = parseDescription(this.at(`variable.${DESCRIPTION_VARIABLE}.default`));
  }

  /** The value at a traversal such as `resource.a.b.lifecycle.postcondition[0]`. */
  at(traversal: string): unknown {
    return stepsOf(traversal).reduce<unknown>((value, step) => {
      const key = step.replace(/^\[(\d+)\]$/, "$1");
      return (isObject(value) || Array.isArray(value)) && Object.hasOwn(value, key) ? (value as Json)[key] : undefined;
    }, this.json);
  }

  /** The body of a resource or an output, by the address of its block. */
  body(block: string): Json | undefined {
    const body = this.at(block.startsWith("output.") ? block : `resource.${block}`);
    return isObject(body) ? body : undefined;
  }

  /** The construct path of a resource or a data source. Empty if it is not known. */
  pathOf(block: string): string {
    const at = block.startsWith("data.") ? block : `resource.${block}`;
    return String(this.at(`${at}.${COMMENT_KEY}.metadata.path`) ?? "");
  }

  /** The blocks of this library's markers that have one of these roles. */
  markers(...roles: MarkerRole[]): string[] {
    return this.description?.markers.flatMap(({ role, addresses }) => (roles.includes(role) ? addresses : [])) ?? [];
  }

  /** The remedy of the condition at a traversal, if it has one. */
  remedyAt(condition: string): RemedyData | undefined {
    const remedy = (this.at(`${condition}.${COMMENT_KEY}`) as ConditionComment | undefined)?.remedy;
    return typeof remedy?.replace === "string" ? remedy : undefined;
  }
}
