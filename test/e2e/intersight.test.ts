/** https://github.com/CiscoDevNet/terraform-provider-intersight/issues/286, on the stand-in provider. */
import { DataResource, Fn, TerraformProvider, TerraformStack, TerraformVariable, Token } from "cdktf";
import {
  DriveSecurityPolicy,
  DriveSecurityPolicyProps,
  Duration,
  IntersightProvider,
  RemoteDriveKey,
  SecretValue,
} from "../../lib";
import { managedObject } from "../../lib/providers/intersight/private/objects";
import { ALL_TOOLS, control, remedies, scenario, Workspace } from "../lab";
import { VerbatimResource } from "../verbatim";

const TYPE = "intersight_storage_drive_security_policy";
const AFFECTED = "1.0.54";
const FIXED = "1.0.58";
const LATEST = "1.0.77";
const [ONE, TWO] = ["Secret-one$%", "Secret-two$%"];

const service = (ws: Workspace) => ws.standIn("intersight");
const live = (ws: Workspace) => service(ws).read().policies[0];
const remote = (ws: Workspace) => live(ws).key_setting.remote_key;
const ops = (ws: Workspace) =>
  service(ws)
    .writes()
    .map((write) => write.split(" ")[0]);

function raw(ws: Workspace, { version = AFFECTED, password = ONE, address = "10.0.0.1", ignore = false } = {}) {
  ws.synth((stack) => {
    new IntersightProvider(stack, "intersight", { version });
    const server = (ip?: string) =>
      managedObject({ enable_drive_security: !!ip, ip_address: ip, port: null, timeout: null });
    const login = { use_authentication: true, username: "kmip", is_password_set: null };
    const remoteKey = managedObject({
      auth_credentials: managedObject({ ...login, password: SecretValue.unsafePlainText(password).unsafeUnwrap() }),
      existing_key: null,
      is_existing_key_set: null,
      primary_server: server(address),
      secondary_server: server(),
      server_certificate: "CERT",
    });
    const setting = managedObject({ key_type: "Kmip", manual_key: null, remote_key: remoteKey });
    const policy = new VerbatimResource(stack, "drives", TYPE, { name: "drives", key_setting: setting });
    policy.lifecycle = { ignoreChanges: ignore ? ["key_setting[0].remote_key[0].auth_credentials[0].password"] : [] };
  });
}

interface Options extends Partial<DriveSecurityPolicyProps> {
  version?: string;
  secret?: string;
  manual?: boolean;
  kmip?: Partial<RemoteDriveKey>;
}

function construct(ws: Workspace, { version, secret = ONE, manual, kmip, ...props }: Options = {}) {
  ws.env.TF_VAR_secret = secret;
  return ws.synth((stack) => {
    new IntersightProvider(stack, "intersight", { version: version ?? (props.legacyProvider ? AFFECTED : FIXED) });
    // Not declared sensitive: hiding it is the construct's job.
    const value = SecretValue.fromToken(new TerraformVariable(stack, "secret", { type: "string" }).stringValue);
    const login = { username: "kmip", password: value };
    const key = manual
      ? { manualKey: { newKey: value } }
      : { remoteKey: { primaryServer: { address: "10.0.0.1" }, serverCertificate: "CERT", ...login, ...kmip } };
    return new DriveSecurityPolicy(stack, "Drives", { name: "drives", ...key, ...props });
  });
}

const moved = { primaryServer: { address: "10.0.0.2" } };
const legacyProvider = true;

function expectHeld(ws: Workspace, secret: string, writes: string[]) {
  const { key_type: type, manual_key: manual } = live(ws).key_setting;
  expect(type === "Manual" ? manual.new_key : remote(ws).auth_credentials.password).toBe(secret);
  expect(ops(ws)).toEqual(writes);
  expect(ws.transcript).not.toContain("Secret-");
}

describe("the raw resource", () => {
  control("diffs for ever; ignore_changes swallows a new password, and an edit then blanks it", async (ws) => {
    raw(ws);
    await ws.apply();
    expect(await ws.plan()).toEqual([`update ${TYPE}.drives`]);
    raw(ws, { ignore: true, password: TWO });
    await ws.requireEmptyPlan();
    raw(ws, { ignore: true, address: "10.0.0.2" });
    await ws.apply();
    expect(remote(ws).auth_credentials.password).toBe("");
  });

  control("loses a failed change of password in silence on a fixed release", async (ws) => {
    raw(ws, { version: FIXED });
    await ws.apply();
    raw(ws, { version: FIXED, password: TWO });
    service(ws).fail({ op: "update" });
    await ws.failedApply();
    await ws.requireEmptyPlan();
    expect(remote(ws).auth_credentials.password).toBe(ONE);
  });
});

describe("by default", () => {
  scenario(
    "secrets, servers and the kind of key change in place",
    async (ws) => {
      const secondaryServer = { address: "kmip.example", port: 5697, timeout: Duration.minutes(2) };
      const existingKey = SecretValue.unsafePlainText('Secret-${"old"}');
      const rest = { organizationMoid: "abc", tags: { b: "${x}", a: "1" }, version: LATEST };
      construct(ws, { ...rest, kmip: { secondaryServer, existingKey } });
      await ws.converge();
      expect(live(ws)).toMatchObject({ organization: { moid: "abc" }, tags: [{ key: "a" }, { value: "${x}" }] });
      expect(remote(ws)).toMatchObject({
        existing_key: 'Secret-${"old"}',
        secondary_server: { enable_drive_security: true, ip_address: "kmip.example", port: 5697, timeout: 120 },
      });

      construct(ws, { ...rest, secret: TWO });
      await ws.converge();
      expect(remote(ws)).toMatchObject({ existing_key: "", secondary_server: { enable_drive_security: false } });
      expectHeld(ws, TWO, ["create", "update"]);

      construct(ws, { ...rest, secret: TWO, kmip: moved });
      await ws.apply();
      expect(remote(ws).primary_server.ip_address).toBe("10.0.0.2");
      expectHeld(ws, TWO, ["create", "update", "update"]);

      construct(ws, { ...rest, manual: true, tags: {} });
      await ws.converge();
      expect(live(ws).tags).toEqual([]);
      expectHeld(ws, ONE, ["create", "update", "update", "update"]);
      await ws.destroy();
      expect(ws.transcript).not.toMatch(/Secret-|read-only/);
    },
    ALL_TOOLS,
  );

  for (const manual of [false, true]) {
    scenario(
      `a failed change of a ${manual ? "key" : "password"} stops the plan, and the remedy resends it`,
      async (ws) => {
        construct(ws, { manual });
        await ws.apply();
        construct(ws, { manual, secret: TWO });
        service(ws).fail({ op: "update", times: manual ? 2 : 1 });
        await ws.failedApply();
        if (manual) {
          await ws.failedApply(...remedies(await ws.failedPlan()));
        }
        await ws.converge(...remedies(await ws.failedPlan()));
        expectHeld(ws, TWO, ["create", "update"]);
      },
    );
  }

  scenario("the remedy's warning does not quote a secret that is written out in the program", async (ws) => {
    const plain = (key: string) =>
      construct(ws, { manual: true, manualKey: { newKey: SecretValue.unsafePlainText(key) } });
    plain(ONE);
    await ws.apply();
    plain(TWO);
    service(ws).fail({ op: "update" });
    await ws.failedApply();
    const remedy = remedies(await ws.failedPlan());
    expect((await ws.run("plan", ...remedy)).output).toContain("Cannot set read-only property");
    expectHeld(ws, ONE, ["create"]);

    ws.editConfig((body) => {
      const policy = body(TYPE, "Drives");
      policy.key_setting = policy.key_setting.replace(/local\.[\w-]+/, 'sensitive("Quoted-key1")');
    });
    // OpenTofu quotes the end of the resource instead of the argument.
    expect((await ws.run("plan", ...remedy)).output.includes("Quoted-key1")).toBe(ws.tool === "terraform");

    plain(TWO);
    await ws.converge(...remedy);
    expectHeld(ws, TWO, ["create", "update"]);
  });

  scenario(
    "a tag whose value is unknown at plan takes one apply",
    async (ws) => {
      const tagged = (run: string) =>
        ws.synth((stack) => {
          new IntersightProvider(stack, "intersight", { version: LATEST });
          const source = new DataResource(stack, "source", { input: { run } });
          const value = source.getStringAttribute("output.run");
          const manualKey = { newKey: SecretValue.unsafePlainText(ONE) };
          const map = Token.asStringMap(source.interpolationForAttribute("output"));
          new DriveSecurityPolicy(stack, "Drives", {
            name: "a",
            manualKey,
            tags: { run: value, t: Fn.sensitive("x") },
          });
          new DriveSecurityPolicy(stack, "Mapped", { name: "b", manualKey, tags: map });
        });
      const withPlainList = () =>
        ws.editConfig((body) => {
          const policy = body(TYPE, "Drives");
          policy.tags = policy.tags.replace(/^\$\{element\(\[(.*)\], length\(nonsensitive.*/, "${$1}");
        });
      tagged("1");
      withPlainList();
      await ws.apply();
      tagged("1");
      await ws.requireEmptyPlan();

      tagged("2");
      await ws.converge();
      const run = { tags: expect.arrayContaining([expect.objectContaining({ key: "run", value: "2" })]) };
      expect(service(ws).read().policies).toMatchObject([run, run]);

      tagged("3");
      withPlainList();
      expect(await ws.failedApply()).toContain("inconsistent final plan");
    },
    { ...ALL_TOOLS, always: ["terraform"] },
  );

  scenario("an import sends the secrets, and a failure of that first write is noticed", async (ws) => {
    const setting = { key_type: "Manual", manual_key: { new_key: "unknown-key" } };
    service(ws).edit((held) => (held.policies = [{ name: "drives", moid: "m1", key_setting: setting }]));
    service(ws).fail({ op: "update" });
    construct(ws, { manual: true, adopt: { importId: "m1" } });
    await ws.failedApply();
    await ws.converge(...remedies(await ws.failedPlan()));
    expectHeld(ws, ONE, ["update"]);
  });

  scenario("a token that is no valid key stops the plan without being printed", async (ws) => {
    construct(ws, { manual: true, secret: `Secret-${"x".repeat(30)}` });
    expect(await ws.failedPlan()).toContain("Stack/Drives: manualKey.newKey: is not valid; use 8 to 32");
    expect(ws.transcript).not.toContain("Secret-");
  });

  scenario("Terraform refuses an older provider that another class declared", async (ws) => {
    class Generated extends TerraformProvider {
      constructor(stack: TerraformStack, providerVersionConstraint: string) {
        super(stack, "intersight", {
          terraformResourceType: "intersight",
          terraformProviderSource: "CiscoDevNet/intersight",
          terraformGeneratorMetadata: { providerName: "intersight", providerVersionConstraint },
        });
      }
    }
    const build = (constraint: string) =>
      ws.synth((stack) => {
        const manualKey = { newKey: SecretValue.unsafePlainText(ONE) };
        new DriveSecurityPolicy(stack, "Drives", { name: "drives", manualKey });
        new Generated(stack, constraint);
      });
    build("< 1.0.58");
    await expect(ws.plan()).rejects.toThrow(/no available releases match[^]*>= 1\.0\.58/);
    build("~> 1.0.54");
    await ws.converge();
    expectHeld(ws, ONE, ["create"]);
  });
});

describe("with legacyProvider", () => {
  scenario(
    "a change to the key stops the plan, can be undone, and is made by the remedy",
    async (ws) => {
      const policy = construct(ws, { legacyProvider, tags: { a: "1" } });
      await ws.converge();
      const writtenOut = { primaryServer: { address: "10.0.0.1", port: 5696, timeout: Duration.minutes(1) } };
      construct(ws, { legacyProvider, kmip: moved });
      await ws.failedApply(`-target=${TYPE}.${policy.resource.friendlyUniqueId}`);
      construct(ws, { legacyProvider, description: "Drives", kmip: writtenOut });
      await ws.apply();
      expectHeld(ws, ONE, ["create", "update"]);

      construct(ws, { legacyProvider, secret: TWO });
      const remedy = remedies(await ws.failedApply());
      service(ws).fail({ op: "delete" });
      await ws.failedApply(...remedy);
      expectHeld(ws, ONE, ["create", "update"]);
      await ws.converge(...remedies(await ws.failedPlan()));
      expectHeld(ws, TWO, ["create", "update", "delete", "create"]);
    },
    { ...ALL_TOOLS, always: ["opentofu"] },
  );

  scenario("allowReplacement replaces once for a secret and once for an address", async (ws) => {
    const allowed = { legacyProvider, allowReplacement: true };
    construct(ws, { legacyProvider });
    await ws.apply();
    construct(ws, allowed);
    await ws.requireEmptyPlan();
    construct(ws, { ...allowed, secret: TWO });
    await ws.converge();
    construct(ws, { ...allowed, secret: TWO, kmip: moved });
    await ws.converge();
    expect(remote(ws).primary_server.ip_address).toBe("10.0.0.2");
    expectHeld(ws, TWO, ["create", "delete", "create", "delete", "create"]);
  });

  scenario("adoption keeps the policy, a difference from it stops the plan, and an upgrade keeps it", async (ws) => {
    raw(ws);
    await ws.apply();
    const adopt = { address: `${TYPE}.drives` };
    construct(ws, { legacyProvider, adopt, kmip: moved });
    expect(await ws.failedPlan()).toContain("differs from the live one in a field that is not secret");
    construct(ws, { legacyProvider, adopt });
    await ws.converge();
    expectHeld(ws, ONE, ["create"]);

    construct(ws, { version: LATEST });
    await ws.converge();
    expectHeld(ws, ONE, ["create", "update"]);
  });

  scenario("a secret that is unknown at plan keeps the policy, and stops the apply only if it changed", async (ws) => {
    const build = (run: string, key: string) =>
      ws.synth((stack) => {
        new IntersightProvider(stack, "intersight", { version: AFFECTED });
        const source = new DataResource(stack, "source", { input: { key }, triggersReplace: { run } });
        const manualKey = { newKey: SecretValue.fromToken(source.getStringAttribute("output.key")) };
        new DriveSecurityPolicy(stack, "Drives", { name: "drives", legacyProvider, manualKey });
      });
    for (const run of ["1", "2"]) {
      build(run, ONE);
      await ws.apply();
    }
    build("3", TWO);
    const stop = await ws.failedApply();
    expect(ops(ws)).toEqual(["create"]);
    await ws.converge(...remedies(stop));
    expect(live(ws).key_setting.manual_key.new_key).toBe(TWO);
  });

  scenario("an edit in the console stops the plan rather than send a blank key", async (ws) => {
    construct(ws, { legacyProvider, manual: true });
    await ws.converge();
    service(ws).edit((held) => (held.policies[0].key_setting.key_type = "Kmip"));
    // The remedy destroys the policy, so an alarm from the review is not a false one.
    ws.expectAlarm();
    await ws.converge(...remedies(await ws.failedApply()));
    expectHeld(ws, ONE, ["create", "delete", "create"]);
  });
});
