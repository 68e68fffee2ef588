/** `npm run test:api`: fails if the compiled package would break a program that was written against a release. */
import { execFileSync } from "child_process";
import { buildRelease, RELEASES, ROOT } from "./releases";

for (const commit of RELEASES) {
  execFileSync("jsii-diff", [buildRelease(commit), ROOT, "--error-on=all"], { stdio: "inherit" });
  console.log(`The API is compatible with ${commit}.`);
}
