/** One Terraform working directory in the lab: synthesize, apply, look at the servers, plan. */
import { ChildProcess, spawn } from "child_process";
import { createHash, randomBytes } from "crypto";
import { once } from "events";
import * as fs from "fs";
import * as path from "path";
import { setTimeout as sleep } from "timers/promises";
import { App, TerraformStack } from "cdktf";
import { falseAlarms, isReviewed } from "./alarms";
import { Aws } from "./aws";
import { cliPath, releasedCliPath } from "./cli";
import { Cloud } from "./cloud";
import { PROVIDER_SETS, Tool } from "./environment";
import { Platform, PLATFORMS } from "./grid";
import { Kubernetes } from "./kubernetes";
import { lab } from "./lab";
import { REGION } from "./moto";
import { ProviderRelay, RELAYED } from "./provider-relay";
import { addMissingProviders } from "./providers";
import { LOOPBACK } from "./servers";
import { StandIn, Vendor } from "./stand-in";
import { Use, usesIn } from "./uses";

export interface Result {
  ok: boolean;
  code: number;
  stdout: string;
  /** Standard output and error, with Terraform's line wrapping undone. */
  output: string;
}

export class Workspace {
  static async create(platform: Platform): Promise<Workspace> {
    const { moto, kubernetes } = lab();
    const workspace = new Workspace(platform, await new Aws(moto).listen(), await new Kubernetes(kubernetes).listen());
    await workspace.kubernetes.createNamespace(workspace.id);
    await workspace.cloud.listen();
    return workspace;
  }

  /** Unique, and valid in any name: the servers are shared. A Kubernetes namespace of this name exists. */
  readonly id = `t${randomBytes(4).toString("hex")}`;
  readonly dir = path.join(lab().scratch, this.id);
  /** The fakes of cloud services. */
  readonly cloud = new Cloud(this.dir);
  /** Further variables for each run, such as `TF_VAR_*`. */
  readonly env: Record<string, string> = {};
  /** Changes the text of each configuration before it is written. */
  rewrite?: (text: string) => string;
  /** Everything that Terraform printed so far. */
  transcript = "";
  /** How many days `advance` has let pass. */
  daysAhead = 0;
  private child?: ChildProcess;
  private readonly siblings: Workspace[] = [];
  private readonly applied: Use[] = [];
  private lastApply = 0;
  private expectsAlarm = false;
  private initialized?: string;
  /** The text of `main.tf`, if the configuration is written in HCL. */
  private hcl?: string;

  private constructor(
    readonly platform: Platform,
    readonly aws: Aws,
    readonly kubernetes: Kubernetes,
  ) {
    fs.mkdirSync(path.join(this.dir, "standin"), { recursive: true });
  }

  get tool(): Tool {
    return PLATFORMS[this.platform].tool;
  }

  /** The credentials of each good apply here, and in the further stacks. */
  get uses(): Use[] {
    return [this.applied, ...this.siblings.map(({ uses }) => uses)].flat();
  }

  /** A workspace for a further stack, which closes with this one. */
  async sibling(): Promise<Workspace> {
    const sibling = await Workspace.create(this.platform);
    this.siblings.push(sibling);
    return sibling;
  }

  close(): void {
    this.siblings.forEach((sibling) => sibling.close());
    this.child?.kill("SIGKILL");
    this.aws.close();
    this.kubernetes.close();
    this.cloud.close();
  }

  standIn(vendor: Vendor): StandIn {
    return new StandIn(path.join(this.dir, "standin"), vendor);
  }

  /** Replaces the configuration with a new stack. The real providers are added as needed. */
  synth<T>(build: (stack: TerraformStack) => T): T {
    this.expectsAlarm = false;
    const app = new App({ outdir: path.join(this.dir, "cdktf.out"), stackTraces: false });
    const stack = new TerraformStack(app, "Stack");
    const built = build(stack);
    addMissingProviders(stack);
    app.synth();
    this.configure(JSON.parse(fs.readFileSync(path.join(app.outdir, "stacks/Stack/cdk.tf.json"), "utf8")));
    return built;
  }

  /** Replaces the configuration with this JSON. Providers stay declared, so that their resources can be destroyed. */
  configure(config: ReturnType<typeof JSON.parse>): void {
    const before = fs.existsSync(this.file("cdk.tf.json")) ? this.config() : {};
    const providers = { ...before.terraform?.required_providers, ...config.terraform?.required_providers };
    for (const [source, version] of Object.entries(PROVIDER_SETS[PLATFORMS[this.platform].providers])) {
      providers[path.basename(source)] &&= { source, version };
    }
    const terraform = { ...config.terraform, backend: undefined, required_providers: providers };
    const provider = before.provider || config.provider ? { ...before.provider, ...config.provider } : undefined;
    for (const [name, wait] of Object.entries<Record<string, string>>(config.resource?.time_sleep ?? {})) {
      // No scenario waits for the default time in which a cloud spreads a new key. The fakes need none.
      if (name.includes("_Propagation_") && ["15s", "30s", "60s"].includes(wait.create_duration)) {
        wait.create_duration = "0s";
      }
    }
    const json = JSON.stringify({ ...config, terraform, provider }, null, 1);
    const text = this.rewrite?.(json) ?? json;
    fs.writeFileSync(this.file("cdk.tf.json"), this.daysAhead ? ahead(text, this.daysAhead) : text);
  }

  /** Replaces the configuration with a `main.tf`, and no `cdk.tf.json`. It finds the ready-made modules in `./modules`. */
  writeHcl(text: string): void {
    this.hcl = text;
    fs.writeFileSync(this.file("main.tf"), text);
    const source = path.join(__dirname, "../../modules");
    fs.readdirSync(source)
      .filter((name) => fs.existsSync(path.join(source, name, "cdk.tf.json")))
      .forEach((name) => this.writeModule(name, fs.readFileSync(path.join(source, name, "cdk.tf.json"), "utf8")));
  }

  /** Puts a module's JSON into `./modules`. */
  writeModule(name: string, json: string): void {
    fs.mkdirSync(this.file(`modules/${name}`), { recursive: true });
    const text = json.replace(/(?<="create_duration": )"(15|30|60)s"/g, '"0s"');
    fs.writeFileSync(this.file(`modules/${name}/cdk.tf.json`), this.daysAhead ? ahead(text, this.daysAhead) : text);
  }

  /** Changes the configuration, to show what happens without a part of it. `body` finds a resource by its name's start. */
  editConfig(edit: (body: (type: string, prefix: string) => ReturnType<typeof JSON.parse>) => unknown): void {
    const config = this.config();
    edit((type, prefix) => Object.entries(config.resource[type]).find(([name]) => name.startsWith(prefix))![1]);
    this.configure(config);
    this.expectAlarm();
  }

  /** Takes back the settings of `environment()` that make runs faster, so that they cost what they cost for users. */
  untune(): void {
    Object.assign(this.env, { GOGC: "", GOMAXPROCS: "", TF_DISABLE_PLUGIN_TLS: "", TF_LOG_SDK: "" });
  }

  /** Lets applies fail the plan review until the next `synth`, since the scenario loses a credential on purpose. */
  expectAlarm(): void {
    this.expectsAlarm = true;
  }

  /** Runs any command; does not throw when it fails. */
  async run(...args: string[]): Promise<Result> {
    return this.inTurn(args[0], () => this.exec(args));
  }

  /** Runs `credential-lifecycle` in this folder; does not throw when it fails. */
  cli(...args: string[]): Promise<Result> {
    return this.inTurn(args[0], () => this.spawn(process.execPath, [cliPath(), ...args]));
  }

  /** Runs the command of release 1.1.0. */
  releasedCli(...args: string[]): Promise<Result> {
    return this.inTurn(args[0], () => this.spawn(process.execPath, [releasedCliPath(), ...args]));
  }

  /** Throws only if the plan raises a false alarm in the review. `alarms.ts` says which applies are reviewed. */
  tryApply(...args: string[]): Promise<Result> {
    const hasState = fs.existsSync(this.file("terraform.tfstate"));
    return hasState && !this.expectsAlarm && isReviewed(this.config(), this.platform, args)
      ? this.inTurn("apply", () => this.reviewAndApply(args))
      : this.run("apply", "-auto-approve", ...args);
  }

  async apply(...args: string[]): Promise<string> {
    return this.succeeded(await this.tryApply(...args)).output;
  }

  /** Applies, requires a failure, and returns the output. */
  async failedApply(...args: string[]): Promise<string> {
    return this.failed(await this.tryApply(...args));
  }

  /** Plans, requires a failure, and returns the output. */
  async failedPlan(...args: string[]): Promise<string> {
    return this.failed(await this.run("plan", ...args));
  }

  /** Saves a plan as `saved.plan`, and returns its changes as `action address`, such as `replace a.b`. */
  async plan(...args: string[]): Promise<string[]> {
    const { stdout } = this.succeeded(await this.run("plan", "-json", "-out=saved.plan", ...args));
    const messages = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    // OpenTofu lists the opening of each ephemeral resource, which changes nothing.
    return messages
      .filter(({ type, change }) => type === "planned_change" && change.action !== "open")
      .map(({ change }) => `${change.action} ${change.resource.addr}`);
  }

  /** `terraform show -json` of the last plan. */
  async planJson() {
    return JSON.parse(this.succeeded(await this.run("show", "-json", "saved.plan")).stdout);
  }

  async requireEmptyPlan(): Promise<void> {
    const { ok, output } = await this.run("plan", "-detailed-exitcode");
    if (!ok) {
      throw new Error(`The plan is not empty:\n${output}`);
    }
  }

  /** The promise: one apply, then an empty plan. */
  async converge(...args: string[]): Promise<string> {
    const output = await this.apply(...args);
    await this.requireEmptyPlan();
    return output;
  }

  async destroy(): Promise<void> {
    await this.apply("-destroy");
  }

  /** Sends the running command a signal: by default, that of Ctrl-C. */
  interrupt(signal: NodeJS.Signals = "SIGINT"): void {
    this.child?.kill(signal);
  }

  config() {
    // All that the lab needs to know of HCL is when to initialize again.
    const module = this.hcl?.match(/^\s*(module|source|\w+\s*= \{ source).*/gm);
    return this.hcl ? { terraform: { required_providers: {} }, module } : this.readJson("cdk.tf.json");
  }

  state() {
    return this.readJson("terraform.tfstate");
  }

  /** The addresses of the resources in state. */
  addresses(): string[] {
    const resources: { mode: string; type: string; name: string }[] = this.state().resources;
    return resources.filter(({ mode }) => mode === "managed").map(({ type, name }) => `${type}.${name}`);
  }

  /** The value of a `TerraformOutput`. */
  output(name: string) {
    return this.state().outputs[name].value;
  }

  /** Moves every clock into the past. */
  age(days: number): void {
    const state = this.state();
    for (const { type, instances } of state.resources) {
      for (const { attributes } of type === "time_rotating" ? instances : []) {
        attributes.rotation_rfc3339 = new Date(Date.parse(attributes.rotation_rfc3339) - days * 864e5)
          .toISOString()
          .replace(".000", "");
      }
    }
    fs.writeFileSync(this.file("terraform.tfstate"), JSON.stringify(state));
  }

  /** As if each clock that started today had started so many days earlier. Its due date stays. */
  backdate(days: number): void {
    let text = JSON.stringify(this.state());
    for (const { type, instances } of this.state().resources) {
      for (const { attributes } of type === "time_rotating" ? instances : []) {
        const start = Date.parse(attributes.rfc3339);
        const earlier = new Date(start - days * 864e5).toISOString().replace(".000", "");
        text = Date.now() - start < 864e5 ? text.replaceAll(attributes.rfc3339, earlier) : text;
      }
    }
    fs.writeFileSync(this.file("terraform.tfstate"), text);
  }

  /** Lets days pass: the clocks age, and from now on `plantimestamp()` and `timestamp()` are that much later. */
  advance(days: number): void {
    this.age(days);
    this.daysAhead += days;
    if (this.hcl) {
      for (const name of fs.readdirSync(this.file("modules"))) {
        this.writeModule(name, fs.readFileSync(this.file(`modules/${name}/cdk.tf.json`), "utf8"));
      }
    } else {
      this.configure(this.config());
    }
  }

  file(name: string): string {
    return path.join(this.dir, name);
  }

  private async inTurn(command: string, run: () => Promise<Result>): Promise<Result> {
    await this.init();
    // The library tells runs apart by plantimestamp(), which counts whole seconds. Only a lab is that fast.
    await sleep(Math.max(0, Math.ceil(this.lastApply / 1000) * 1000 + 5 - Date.now()));
    const result = await run();
    if (command === "apply") {
      this.lastApply = Date.now();
      this.applied.push(...(result.ok ? usesIn(this.config()) : []));
    }
    return result;
  }

  private async reviewAndApply(args: string[]): Promise<Result> {
    const saved = args.find((arg) => !arg.startsWith("-"));
    const file = saved ?? "reviewed.plan";
    const planned = saved ? undefined : await this.exec(["plan", `-out=${file}`, ...args]);
    if (planned?.ok === false) {
      return planned;
    }
    const alarms = falseAlarms(JSON.parse(this.succeeded(await this.exec(["show", "-json", file])).stdout));
    if (alarms.length > 0) {
      throw new Error(`The plan fails the review. If it should, call ws.expectAlarm().\n${alarms.join("\n")}`);
    }
    const applied = await this.exec(["apply", ...args.filter((arg) => /^-(parallelism|lock)/.test(arg)), file]);
    const { stdout = "", output = "" } = planned ?? {};
    return { ...applied, stdout: stdout + applied.stdout, output: output + applied.output };
  }

  private readJson(name: string) {
    return JSON.parse(fs.readFileSync(this.file(name), "utf8"));
  }

  /** Initializes once for each set of providers in the whole run, since hashing the AWS provider takes seconds. */
  private async init(): Promise<void> {
    const config = this.config();
    const wanted = JSON.stringify([
      this.tool,
      Object.entries(config.terraform.required_providers).sort(),
      config.module,
    ]);
    if (wanted === this.initialized) {
      return;
    }
    const cache = path.join(lab().scratch, `init-${createHash("sha256").update(wanted).digest("hex").slice(0, 16)}`);
    const products = [".terraform", ".terraform.lock.hcl"];
    const copy = (from: string, to: string) =>
      products
        .filter((name) => fs.existsSync(path.join(from, name)))
        .forEach((name) =>
          fs.cpSync(path.join(from, name), path.join(to, name), { recursive: true, verbatimSymlinks: true }),
        );
    products.forEach((name) => fs.rmSync(this.file(name), { recursive: true, force: true }));

    if (fs.existsSync(path.join(cache, "complete"))) {
      copy(cache, this.dir);
    } else {
      this.succeeded(await this.exec(["init"]));
      const lock = this.file(".terraform.lock.hcl");
      if (fs.existsSync(lock)) {
        // Without hashes, later commands do not hash the providers again.
        fs.writeFileSync(lock, fs.readFileSync(lock, "utf8").replace(/hashes = \[[^\]]*\]/g, ""));
      }
      if (!fs.existsSync(cache) && fs.mkdirSync(cache, { recursive: true })) {
        copy(this.dir, cache);
        fs.writeFileSync(path.join(cache, "complete"), "");
      }
    }
    this.initialized = wanted;
  }

  /** The environment of each run. Nothing is inherited, so no run can find a real account. */
  environment(): Record<string, string> {
    const { tools, cliConfig, postgres } = lab();
    return {
      TERRAFORM_BINARY_NAME: tools[this.tool],
      HOME: this.dir,
      PATH: "/usr/bin:/bin",
      CHECKPOINT_DISABLE: "1",
      TF_CLI_CONFIG_FILE: cliConfig,
      TF_IN_AUTOMATION: "1",
      TF_INPUT: "0",
      STANDIN_DIR: this.file("standin"),
      AWS_ENDPOINT_URL: this.aws.url,
      AWS_REGION: REGION,
      AWS_ACCESS_KEY_ID: "lab",
      AWS_SECRET_ACCESS_KEY: "lab",
      AWS_EC2_METADATA_DISABLED: "true",
      // Even with an access token, the google provider looks for default credentials, at last on the metadata server.
      // A file that is named and missing ends that search.
      GOOGLE_APPLICATION_CREDENTIALS: this.file("no-google-credentials.json"),
      KUBE_HOST: this.kubernetes.url,
      PGHOST: LOOPBACK,
      PGPORT: `${postgres.port}`,
      PGUSER: postgres.user,
      PGPASSWORD: postgres.password,
      PGSSLMODE: "disable",
      // Short-lived processes: collecting garbage less often makes each run much cheaper.
      GOGC: "400",
      // The workers already fill every core. And a provider talks over a private socket, so it needs no certificate.
      GOMAXPROCS: "1",
      TF_DISABLE_PLUGIN_TLS: "1",
      // A provider writes its debug log even if Terraform throws it away.
      TF_LOG_SDK: "off",
      ...this.cloud.env,
      ...this.env,
    };
  }

  private exec([command, ...args]: string[]): Promise<Result> {
    const flags = command === "state" ? [] : ["-no-color"];
    return this.spawn(lab().tools[this.tool], [command, ...flags, ...args]);
  }

  private async spawn(program: string, args: string[]): Promise<Result> {
    const relays = ["init", "providers"].includes(args[0]) ? [] : this.relays();
    const attached = await Promise.all(relays.map(async ([source, relay]) => [source, await relay.listen()]));
    const env = { ...this.environment(), TF_REATTACH_PROVIDERS: JSON.stringify(Object.fromEntries(attached)) };
    const child = (this.child = spawn(program, args, { cwd: this.dir, env }));
    let [stdout, stderr] = ["", ""];
    child.stdout.setEncoding("utf8").on("data", (chunk) => (stdout += chunk));
    child.stderr.setEncoding("utf8").on("data", (chunk) => (stderr += chunk));
    const [code] = await once(child, "close");
    relays.forEach(([, relay]) => relay.close());
    const output = stdout + stderr.replace(/(?<=\S)\n(?=\S)/g, " ");
    this.transcript += args[0] === "show" ? "" : output;
    return { ok: code === 0, code, stdout, output };
  }

  /** One for each large provider. A process holds one configuration, so a provider that may have several gets none. */
  private relays(): [source: string, relay: ProviderRelay][] {
    const { terraform, provider, module } = this.config();
    const names = RELAYED.filter(
      (name) => terraform.required_providers[name] && provider?.[name]?.length === 1 && !module,
    );
    const files = fs.readdirSync(this.dir).filter((name) => names.length > 0 && /\.(tf|tf\.json|tfstate)$/.test(name));
    const words = new Set(
      files.flatMap((name) => fs.readFileSync(this.file(name), "utf8").match(/\b[a-z]+_\w+/g) ?? []),
    );
    return names.map((name) => {
      const { source, version } = terraform.required_providers[name];
      const folder = path.join(lab().scratch, "mirror/registry.terraform.io", source, version);
      const binary = path.join(folder, fs.readdirSync(folder)[0], `terraform-provider-${name}_v${version}`);
      return [source, new ProviderRelay(binary, { cwd: this.dir, env: this.environment() }, words)];
    });
  }

  private succeeded(result: Result): Result {
    if (!result.ok) {
      throw new Error(`${this.tool} failed:\n${result.output.slice(-8000)}`);
    }
    return result;
  }

  private failed(result: Result): string {
    if (result.ok) {
      throw new Error(`${this.tool} should have failed:\n${result.output.slice(-8000)}`);
    }
    return result.output;
  }
}

/** A configuration's text in which the time is so many days ahead, whatever it was ahead before. */
function ahead(text: string, days: number): string {
  const time = /timeadd\((\w*timestamp\(\)), \\"\+\d+s\\"\)|\w*timestamp\(\)/g;
  // moto's clock stays behind, so a new ECS deployment would look older than the restart that asked for it.
  return text
    .replaceAll('\\"-5m\\"', '\\"-87600h\\"')
    .replace(time, (call, inner) => `timeadd(${inner ?? call}, \\"+${Math.round(days * 86400)}s\\")`);
}
