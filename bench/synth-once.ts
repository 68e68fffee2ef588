/** Builds and synthesizes one stack in a process of its own, and prints what that took. Arguments: job, count. */
import * as fs from "fs";
import * as os from "os";
import * as path from "path";
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { PostgresqlProvider } from "@cdktf/provider-postgresql/lib/provider";
import { RandomProvider } from "@cdktf/provider-random/lib/provider";
import { TimeProvider } from "@cdktf/provider-time/lib/provider";
import { App, TerraformStack } from "cdktf";
import { sound } from "./hand-written";
import { checked, library } from "./library";

const [job, count] = process.argv.slice(2);
const outdir = fs.mkdtempSync(path.join(os.tmpdir(), "bench-"));
const start = process.cpuUsage();

const app = new App({ outdir });
const stack = new TerraformStack(app, "Stack");
new KubernetesProvider(stack, "kubernetes");
new PostgresqlProvider(stack, "postgresql");
new RandomProvider(stack, "random");
new TimeProvider(stack, "time");
({ sound, library, checked })[job]!(stack, Number(count), "bench");
app.synth();

// CPU time, which other work on the machine disturbs less than it does the clock.
const { user, system } = process.cpuUsage(start);
const seconds = (user + system) / 1e6;
const megabytes = (process.resourceUsage().maxRSS * 1024) / 1e6;
const { resource, variable } = JSON.parse(fs.readFileSync(path.join(outdir, "stacks/Stack/cdk.tf.json"), "utf8"));
const resources = Object.entries<object>({ ...resource, variable })
  .map(([type, named]) => `${Object.keys(named).length} ${type}`)
  .join();
fs.rmSync(outdir, { recursive: true });
console.log(JSON.stringify({ seconds, megabytes, resources }));
