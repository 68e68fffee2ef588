import * as fs from "fs";
import * as path from "path";
import { TerraformStack } from "cdktf";
import { Construct } from "constructs";

export type Example = new (scope: Construct, id: string) => TerraformStack;

/** Each file in `stacks/` by name. Its default export is a stack, which may create others beside itself. */
export function examples(): [string, Example][] {
  const folder = path.join(__dirname, "stacks");
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return fs.readdirSync(folder).map((file) => [path.parse(file).name, require(path.join(folder, file)).default]);
}
