/** `npm run examples`: synthesizes every example. Needs no Terraform and no account. */
import * as path from "path";
import { App, TerraformStack } from "cdktf";
import { examples } from ".";

const app = new App({ outdir: "cdktf.out" });
examples().forEach(([name, Stack]) => new Stack(app, name));
app.synth();

console.log("The Terraform JSON of each example:");
for (const stack of app.node.children.filter(TerraformStack.isStack)) {
  console.log(`  ${path.join(app.outdir, app.manifest.forStack(stack).synthesizedStackPath)}`);
}
