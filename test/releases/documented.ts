/** The TypeScript blocks of a release's manual, and a way to run them on any version of the library. */
import { execFileSync } from "child_process";
import { rootCertificates } from "tls";
import * as cdktf from "cdktf";
import * as ts from "typescript";
import { raw } from "./programs/program";
import { Library, ROOT } from "./releases";

/** Each block, after its page and its number there. */
export function documentedIn(commit: string): [name: string, code: string][] {
  const git = (...args: string[]) => execFileSync("git", args, { cwd: ROOT, encoding: "utf8" });
  return git("ls-tree", "-r", "--name-only", commit, "README.md", "docs")
    .split("\n")
    .filter((page) => page.endsWith(".md"))
    .flatMap((page) =>
      [...git("show", `${commit}:${page}`).matchAll(/^ *```ts\n(.*?)^ *```/gms)].map(
        ([, code], i): [string, string] => [`${page} ${i + 1}`, code],
      ),
    );
}

/** A value for what a block declares and does not make, such as `declare const schedule: RotationSchedule`. */
function fixture(lib: Library, own: cdktf.TerraformStack, name: string, type: string, comment: string): unknown {
  const id = `given-${name}`;
  const stack = /another stack|that rotates|producer/.test(comment) ? new cdktf.TerraformStack(own.node.root, id) : own;
  const text = () => new cdktf.TerraformVariable(stack, `${id}-text`, {}).stringValue;
  const user = () =>
    new lib.RotatingDbUser(stack, id, {
      engine: lib.DbEngine.postgreSql(),
      username: "given",
      endpoint: { host: "db.internal" },
      database: "shop",
    });
  const delivered = (delivery: Parameters<ReturnType<typeof user>["deliverTo"]>[0]) => (
    user().deliverTo(delivery),
    delivery
  );
  const guid = "11111111-2222-3333-4444-555555555555";
  const strategy = () => lib.RotationStrategy.keepPrevious({ duration: lib.Duration.days(7) });
  const makers: Record<string, () => unknown> = {
    string: () => (/certificate/i.test(name) ? rootCertificates[0] : text()),
    SecretValue: () => lib.SecretValue.fromToken(text()),
    RotationSchedule: () => new lib.RotationSchedule(stack, id, { every: lib.Duration.days(30) }),
    ICredential: user,
    RotatingDbUser: user,
    CredentialGroup: () =>
      new lib.CredentialGroup(stack, id, {
        members: [{ credential: new lib.RotatingSecret(stack, `${id}-member`, {}) }],
      }),
    RotatingAccessKey: () => new lib.RotatingAccessKey(stack, id, { username: "given", strategy: strategy() }),
    RotatingSigningKey: () => new lib.RotatingSigningKey(stack, id, { strategy: strategy() }),
    StableServiceCredential: () =>
      new lib.StableServiceCredential(stack, id, { instanceId: "i", name: "given", sourceServiceCrn: text() }),
    IAwsDelivery: () => delivered(lib.Delivery.secretsManager({ name: "given" })),
    IVaultDelivery: () => delivered(lib.Delivery.vaultKv({ mount: "secret", path: "given" })),
    IRole: () => ({ name: "given" }),
    IKey: () => ({ arn: text() }),
    IKeyVault: () => ({ id: text() }),
    IAzurePrincipal: () => ({ principalId: guid }),
    IEntraApplication: () => ({ id: `/applications/${guid}`, clientId: guid.replace("1", "0") }),
    TerraformStack: () => {
      const other = new cdktf.TerraformStack(own.node.root, id);
      new lib.RotatingDbUser(other, "Given", { engine: lib.DbEngine.postgreSql(), username: "given" });
      return other;
    },
    TerraformResource: () =>
      raw(stack, "acme_thing", id, {
        description: "",
        source_service: [{ parameters: {} }],
        mutual_chap: [{ password: text() }],
      }),
    DbInstance: () => raw(stack, "aws_db_instance", id, { manage_master_user_password: true }),
    RdsCluster: () => raw(stack, "aws_rds_cluster", id, { manage_master_user_password: true }),
    new: () =>
      function Binding(scope: cdktf.TerraformStack, resourceId: string, config: object) {
        const resource = raw(scope, "acme_thing", resourceId, config);
        return Object.assign(resource, { value: resource.getStringAttribute("value") });
      },
  };
  return makers[type]();
}

/** Runs a block, and synthesizes every stack that it has. A block that is a test runs its body, and asserts nothing. */
export function synthesizeBlock(lib: Library, code: string): void {
  const apps = [cdktf.Testing.app()];
  const stack = new cdktf.TerraformStack(apps[0], "stack");
  const declared = [...code.matchAll(/^ *declare const (\w+): (\w+)(.*)/gm)];
  const ignoring: () => unknown = new Proxy(() => ignoring, { get: () => ignoring });
  const globals = {
    app: apps[0],
    stack,
    test: (_: string, body: () => void) => body(),
    expect: ignoring,
    ...Object.fromEntries(declared.map(([, name, type, comment]) => [name, fixture(lib, stack, name, type, comment)])),
  };
  class App extends cdktf.App {
    constructor() {
      super({ outdir: apps[0].outdir });
      apps.push(this);
    }
  }
  const modules: Record<string, unknown> = { "cdktf-credential-lifecycle": lib, cdktf: { ...cdktf, App } };
  const js = ts.transpile(code, { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 });
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const load = (name: string) => modules[name] ?? require(name);
  new Function("require", "exports", ...Object.keys(globals), `{${js}}`)(load, {}, ...Object.values(globals));
  const stacks = apps.flatMap((app) => app.node.findAll().filter(cdktf.TerraformStack.isStack));
  stacks.forEach((one) => cdktf.Testing.synth(one));
}
