import { SecretV1 } from "@cdktf/provider-kubernetes/lib/secret-v1";
import { Password } from "@cdktf/provider-random/lib/password";
import { Annotations, TerraformStack, TerraformVariable } from "cdktf";
import { BlankedSecret, BlankedSecretProps, OnChange, StableArgument, StableArgumentProps } from "../../../lib";
import { VerbatimResource } from "../../verbatim";
import { synth } from "../synth";

const secret = (stack: TerraformStack) => new SecretV1(stack, "s", { metadata: { name: "s" }, data: { a: "hunter2" } });
const thing = (stack: TerraformStack, body: object) => new VerbatimResource(stack, "t", "acme_thing", { ...body });

describe("StableArgument", () => {
  const guard = (props: Partial<StableArgumentProps>) =>
    synth((stack) => {
      const resource = secret(stack);
      new StableArgument(stack, "Guard", { resource, path: "metadata[0].labels", defaults: {}, ...props });
      resource.lifecycle = { ignoreChanges: ["type"] };
    });

  test("guards an argument that is unset, and adds to the lifecycle block", () => {
    const { lifecycle } = guard({}).only("kubernetes_secret_v1");
    expect(lifecycle.ignore_changes).toEqual(["type", "metadata[0].labels"]);
    expect(lifecycle.replace_triggered_by).toEqual([
      expect.stringMatching(/^terraform_data.Guard_Fingerprint-cf83e135_\w+\.input\.saved$/),
    ]);
  });

  test("the marker's address depends on what the defaults mean, not on how they are written", () => {
    const marker = (defaults: Record<string, unknown>) => Object.keys(guard({ defaults }).json.resource.terraform_data);
    expect(marker({ a: false, b: 1 })).toEqual(marker({ b: "1", a: "false" }));
    expect(marker({ a: false, b: 1 })).not.toEqual(marker({ a: false }));
  });

  test("takes onChange in any letter case", () => {
    expect(guard({ onChange: "refuse" as OnChange }).only("kubernetes_secret_v1").lifecycle).not.toHaveProperty(
      "replace_triggered_by",
    );
  });

  test("CREATE_FIRST warns of the resources that inherit it", () => {
    const warn = jest.spyOn(Annotations.prototype, "addWarning");
    const { only } = synth((stack) => {
      const resource = new Password(stack, "p", { length: 8, keepers: { of: secret(stack).id } });
      new StableArgument(stack, "Guard", { resource, path: "keepers", defaults: {}, onChange: OnChange.CREATE_FIRST });
    });
    expect(only("random_password").lifecycle.create_before_destroy).toBe(true);
    expect(warn.mock.calls).toEqual([[expect.stringContaining("kubernetes_secret_v1.s")]]);
    warn.mockRestore();
  });

  test.each<[Partial<StableArgumentProps>, string | RegExp]>([
    [
      { path: "metadata[0].lables" },
      /Guard: path: "metadata\[0\].lables" does not exist on kubernetes_secret_v1.s; .* labels/,
    ],
    [{ path: "binaryData" }, /"binaryData" does not exist .* binary_data/],
    [{ path: "metadata[1].labels" }, '"metadata[1].labels" does not exist'],
    [{ path: "metadata[0].name.first" }, 'end the path before "first"'],
    [{ path: "lifecycle" }, '"lifecycle" does not exist'],
    [{ path: "metadata.0.labels" }, "is not an attribute path; write it as in ignore_changes"],
    [{ path: "metadata[0].name" }, "metadata[0].name: is not a map"],
    [{ path: "data", defaults: undefined, defaultValue: "" }, "data: is not a single value"],
    [{ defaultValue: 1 }, "needs exactly one of defaults and defaultValue"],
    [{ defaults: undefined }, "needs exactly one of defaults and defaultValue"],
    [{ defaults: { a: [1] } }, "defaults.a: is not a single value"],
    [{ onChange: "keep" as OnChange }, 'onChange: "keep" is not known; use one of REPLACE, CREATE_FIRST, REFUSE'],
  ])("refuses %j", (props, message) => {
    expect(() => guard(props)).toThrow(message);
  });

  test("refuses a resource with count", () => {
    expect(() =>
      synth((stack) => {
        const resource = new Password(stack, "p", { length: 8, count: 2 });
        new StableArgument(stack, "Guard", { resource, path: "keepers", defaults: {} });
      }),
    ).toThrow("loop in TypeScript");
  });
});

describe("BlankedSecret", () => {
  const LOGIN = { auth: [{ user: "app", password: "hunter2" }] };
  const guard = (body: object | ((stack: TerraformStack) => object), props: Partial<BlankedSecretProps> = {}) =>
    synth((stack) => {
      const resource = thing(stack, typeof body === "function" ? body(stack) : body);
      new BlankedSecret(stack, "Guard", { resource, paths: ["auth[0].password"], ...props });
    });
  const condition = (body: object) => guard(body).only("acme_thing").lifecycle.postcondition[0].condition;

  test("ignores the whole enclosing argument, and pins its digest", () => {
    const { only, json } = guard(LOGIN);
    expect(only("acme_thing").lifecycle.ignore_changes).toEqual(["auth"]);
    expect(Object.values(json.locals)).toEqual([
      '${sensitive(sha256(jsonencode({"auth" = [{"user" = "app", "password" = "hunter2"}]})))}',
    ]);
  });

  test("a key that is null does not change the digest", () => {
    expect(guard({ auth: [{ ...LOGIN.auth[0], added: null }] }).json.locals).toEqual(guard(LOGIN).json.locals);
  });

  test("compares the siblings with the live ones, and never the secret", () => {
    for (const body of [LOGIN, { auth: LOGIN.auth[0] }]) {
      expect(condition(body)).toContain('[[try(self.auth[0].user, null), "app"]]');
    }
    const opaque = guard((stack: TerraformStack) => ({ auth: new TerraformVariable(stack, "auth", {}).value }));
    expect(opaque.only("acme_thing").lifecycle).not.toHaveProperty("postcondition");
  });

  test("sees an argument that is set after the guard", () => {
    const { source } = synth((stack) => {
      const resource = thing(stack, {});
      new BlankedSecret(stack, "Guard", { resource, paths: ["token"] });
      resource.addOverride("token", "${var.late}");
    });
    expect(source).toContain('jsonencode({\\"token\\" = var.late})');
  });

  test.each<[string[], string | RegExp]>([
    [[], "Guard: paths: names no secret"],
    [
      ["auth[0].passwd"],
      /"auth\[0\].passwd" does not exist on acme_thing.t; in place of "passwd" use one of user, password/,
    ],
    [["auth.password"], "put an index into the list of 1, such as [0]"],
    [["auth[0].password.text"], 'end the path before "text"'],
  ])("refuses the paths %j without printing the secret", (paths, message) => {
    expect(() => guard(LOGIN, { paths })).toThrow(message);
    expect(() => guard(LOGIN, { paths })).not.toThrow("hunter2");
  });
});
