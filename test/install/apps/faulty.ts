/**
 * `faulty.js FRAMEWORK [ADDED_WITH SCOPE]`: synthesizes wiring that never rotates.
 *
 * ADDED_WITH is `addTo`, or the package whose `Aspects` adds the checks. SCOPE is `app` or `stack`.
 */
/* eslint-disable @typescript-eslint/no-require-imports */
import { TimeProvider } from "@cdktf/provider-time/lib/provider";
import { Rotating } from "@cdktf/provider-time/lib/rotating";
import { StaticResource } from "@cdktf/provider-time/lib/static-resource";
import { CredentialChecks } from "cdktf-credential-lifecycle";

const load = (name: string): typeof import("cdktf") => require(name);
const [framework, addedWith, on] = process.argv.slice(2);
const { App, TerraformStack } = load(framework);

const app = new App();
const stack = new TerraformStack(app, "shop");
new TimeProvider(stack, "time");
new Rotating(stack, "monthly", { rotationDays: 30 });
new StaticResource(stack, "token", { lifecycle: { replaceTriggeredBy: ["time_rotating.monthly"] } });

const scope = on === "app" ? app : stack;
if (addedWith === "addTo") {
  CredentialChecks.addTo(scope);
} else if (addedWith) {
  load(addedWith).Aspects.of(scope).add(new CredentialChecks());
}
app.synth();
