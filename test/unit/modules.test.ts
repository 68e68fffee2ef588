/** `CredentialModule`, and the ready-made modules. */
import * as fs from "fs";
import * as path from "path";
import { PostgresqlProvider } from "@cdktf/provider-postgresql/lib/provider";
import { S3Backend, TerraformOutput, TerraformStack, TerraformVariable, Testing } from "cdktf";
import { CredentialModule, DbEngine, RotatingDbUser, RotatingDbUserProps, RotatingSecret } from "../../lib";
import { ZONE_RULES } from "../../lib/calendar/zone-rules";
import { MODULES } from "../../projenrc/modules/definitions";
import { filesOf } from "../../projenrc/modules/generate";
import { storedFormat } from "../releases/stored-format";

const FOLDER = path.join(__dirname, "../../modules");

test("each folder is a module that is generated", () => {
  expect(fs.readdirSync(FOLDER).sort()).toEqual(Object.keys(MODULES).sort());
});

describe.each(Object.keys(MODULES))("the module %s", (name) => {
  const read = (file: string) => fs.readFileSync(path.join(FOLDER, name, file), "utf8");
  const json = JSON.parse(read("cdk.tf.json"));

  test("is as npm run modules writes it", () => {
    expect({ "cdk.tf.json": read("cdk.tf.json"), "README.md": read("README.md") }).toEqual(filesOf(name));
  });

  test("has typed and described variables, described outputs, and no provider's settings", () => {
    const text = expect.stringMatching(/\S/);
    Object.values(json.variable).forEach((body) => expect(body).toMatchObject({ type: text, description: text }));
    Object.values(json.output).forEach((body) => expect(body).toMatchObject({ description: text }));
    expect([json.provider, json.terraform.backend]).toEqual([undefined, undefined]);
  });

  test("keeps its addresses and trigger values", () => {
    const file = path.join(__dirname, "stored-format/modules", `${name}.json`);
    // Only a missing record is written, and never in CI: `jest -u` must not be able to bless a change.
    if (!fs.existsSync(file) && !process.env.CI) {
      fs.writeFileSync(file, `${JSON.stringify(storedFormat(json), null, 2)}\n`);
    }
    expect(storedFormat(json)).toEqual(JSON.parse(fs.readFileSync(file, "utf8")));
  });
});

describe("CredentialModule", () => {
  const synth = (build: (module: CredentialModule) => unknown) => {
    const app = Testing.app();
    const module = new CredentialModule(app, "standard");
    build(module);
    app.synth();
    return JSON.parse(Testing.synth(module));
  };
  const user = (scope: TerraformStack, props: Partial<RotatingDbUserProps> = {}, settings = {}) => {
    new PostgresqlProvider(scope, "postgresql", settings);
    return new RotatingDbUser(scope, "User", { engine: DbEngine.postgreSql(), username: "app", ...props });
  };

  test("requires a provider from its release on, and each alias from the caller", () => {
    const { terraform, provider } = synth((module) => {
      user(module, { provider: new PostgresqlProvider(module, "replica", { alias: "other" }) });
    });
    expect([provider, terraform.required_providers.postgresql]).toEqual([
      undefined,
      { source: "cyrilgdn/postgresql", version: ">= 1.26.0", configuration_aliases: ["postgresql.other"] },
    ]);
  });

  test.each<[string, (module: CredentialModule) => unknown]>([
    ["standard: the provider postgresql: sets host", (module) => user(module, {}, { host: "db" })],
    ["remove verifyLogin", (module) => user(module, { verifyLogin: true, endpoint: { host: "db" } })],
    ["standard: backend: a module has no state", (module) => new S3Backend(module, { bucket: "b", key: "k" })],
    ["set adopt.byCaller", (module) => user(module, { adopt: { importId: "app", rotate: true } })],
    [
      "standard: dependencies: a module cannot read another stack",
      (module) => {
        const value = new TerraformVariable(new TerraformStack(module.node.root, "other"), "name", {}).stringValue;
        new TerraformOutput(module, "name", { value });
      },
    ],
  ])("refuses with: %s", (message, build) => {
    expect(() => synth(build)).toThrow(message);
  });

  test("only a module has a caller", () => {
    const stack = new TerraformStack(Testing.app(), "shop");
    expect(() => new RotatingSecret(stack, "Token", { adopt: { byCaller: true } })).toThrow(
      "shop/Token: adopt.byCaller: only a CredentialModule has a caller",
    );
  });
});

test.each(ZONE_RULES.map((rule) => [rule.names[0], rule] as const))(
  "the zones like %s change their clocks when Node says so",
  (_, { names, offset, summer }) => {
    const year = new Date().getUTCFullYear() + 1;
    const changes = summer.map(([date, minutes]) => {
      const day = new Date(`${year}-${date}T00:00:00Z`);
      return day.getTime() + (((7 - day.getUTCDay()) % 7) * 1440 + minutes) * 6e4;
    });
    const moments =
      changes.length > 0 ? changes.flatMap((time) => [time - 6e4, time]) : [0, 6].map((month) => Date.UTC(year, month));
    const expected = changes.length > 0 ? [offset, offset + 60, offset + 60, offset] : [offset, offset];
    for (const timeZone of names) {
      const offsets = moments.map(
        (time) => (Date.parse(`${new Date(time).toLocaleString("sv", { timeZone })}Z`) - time) / 6e4,
      );
      expect([timeZone, offsets]).toEqual([timeZone, expected]);
    }
  },
);
