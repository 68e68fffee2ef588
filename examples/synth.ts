/** `npm run examples`: synthesizes every example. Needs no Terraform and no account. */
import * as path from "path";
import { App } from "cdktf";
import { examples } from ".";

const app = new App({ outdir: "cdktf.out" });
const stacks = examples().map(([name, Stack]) => new Stack(app, name));
app.synth();

console.log("The Terraform JSON of each example:");
for (const stack of stacks) {
  console.log(`  ${path.join(app.outdir, app.manifest.forStack(stack).synthesizedStackPath)}`);
}
