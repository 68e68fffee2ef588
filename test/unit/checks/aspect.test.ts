import * as fs from "fs";
import { Password } from "@cdktf/provider-random/lib/password";
import { RandomProvider } from "@cdktf/provider-random/lib/provider";
import { App, Aspects, TerraformOutput, TerraformResource, TerraformStack, Testing } from "cdktf";
import { Construct, IConstruct } from "constructs";
import { CredentialAssertions, CredentialChecks } from "../../../lib";

const apps: App[] = [];
afterAll(() => apps.forEach(({ outdir }) => fs.rmSync(outdir, { recursive: true })));

function newStack(app = Testing.app(), id = "stack"): TerraformStack {
  if (!apps.includes(app)) {
    apps.push(app);
  }
  const stack = new TerraformStack(app, id);
  new RandomProvider(stack, "random");
  return stack;
}

/** An error: the trigger is rendered in a form that Terraform rejects. */
function broken(scope: Construct, id = "Broken"): Password {
  const other = new Password(scope, `${id}Other`, { length: 8 });
  return new Password(scope, id, { length: 8, lifecycle: { replaceTriggeredBy: [other] } });
}

/** A warning. */
function doubtful(scope: Construct): TerraformResource {
  const role = new TerraformResource(scope, "Role", { terraformResourceType: "postgresql_role" });
  role.addOverride("password", "x");
  role.addOverride("lifecycle.ignore_changes", ["password"]);
  return role;
}

const annotations = (construct: IConstruct) => construct.node.metadata.filter(({ type }) => type.startsWith("@cdktf/"));
const rules = (scope: IConstruct) => CredentialAssertions.findings(scope).map(({ rule }) => rule);

describe("where the checks are added", () => {
  test("cdktf itself never visits an aspect on the App", () => {
    const app = App.of(newStack());
    const visit = jest.fn();
    Aspects.of(app).add({ visit });
    app.synth();
    expect(visit).not.toHaveBeenCalled();
  });

  test("on the App, they stop the synthesis of a stack that is created later", () => {
    const app = Testing.app();
    Aspects.of(app).add(new CredentialChecks());
    broken(newStack(app));
    expect(() => app.synth()).toThrow(
      /\[stack\/Broken\] \[invalid-replace-trigger\] random_password.Broken: .*\nFix: /,
    );
  });

  test("they run without validations too", () => {
    const app = new App({ outdir: Testing.app().outdir, skipValidation: true });
    CredentialChecks.addTo(app);
    broken(newStack(app));
    expect(() => app.synth()).toThrow("invalid-replace-trigger");
  });

  test("they run when another copy of cdktf holds them", () => {
    const stack = newStack();
    jest.isolateModules(() => {
      const other = jest.requireActual<typeof import("cdktf")>("cdktf");
      expect(other.Aspects).not.toBe(Aspects);
      other.Aspects.of(stack).add(new CredentialChecks());
    });
    broken(stack);
    expect(() => App.of(stack).synth()).toThrow("invalid-replace-trigger");
  });

  test("addTo reaches a tree from another copy of constructs", () => {
    jest.isolateModules(() => {
      const other = jest.requireActual<typeof import("cdktf")>("cdktf");
      const app = other.Testing.app();
      apps.push(app);
      CredentialChecks.addTo(app);
      new other.TerraformStack(app, "stack").addOverride("resource.vcf_credentials_rotate.r.once_only", true);
      expect(() => app.synth()).toThrow("ineffective-argument");
    });
  });

  test("on a smaller scope, they report that scope alone", () => {
    const stack = newStack();
    const part = new Construct(stack, "Part");
    const checks = CredentialChecks.addTo(part);
    doubtful(part);
    broken(stack);
    App.of(stack).synth();
    expect(checks.findings).toMatchObject([{ rule: "ignored-secret", path: "stack/Part/Role" }]);
  });

  test("an App without them is left alone", () => {
    new CredentialChecks();
    const resource = broken(newStack());
    App.of(resource).synth();
    expect(annotations(resource)).toEqual([]);
  });

  test("under Testing.synthScope, they see what later aspects do and leave the JSON as it is", () => {
    const checks = new CredentialChecks();
    let role!: TerraformResource;
    const build = (scope: Construct) => {
      role = doubtful(scope);
      Aspects.of(role).add({ visit: () => role.addOverride("password_wo", "x") });
    };
    const plain = Testing.synthScope(build);
    const checked = Testing.synthScope((scope) => {
      Aspects.of(scope).add(checks);
      build(scope);
    });
    expect(checked).toBe(plain);
    expect(checks.findings.map(({ rule }) => rule)).toEqual(["ignored-secret", "write-only-without-version"]);
    expect(annotations(role).map(({ type }) => type)).toEqual(["@cdktf/warn", "@cdktf/error"]);
  });

  test("checks that never ran do not claim to have found nothing", () => {
    const stack = newStack();
    const checks = CredentialChecks.addTo(App.of(stack));
    Testing.synth(stack);
    expect(() => checks.findings).toThrow("no stack was checked yet");
  });

  test("added twice and synthesized twice, they annotate once", () => {
    const role = doubtful(newStack());
    [App.of(role), role.cdktfStack].forEach((scope) => CredentialChecks.addTo(scope));
    App.of(role).synth();
    App.of(role).synth();
    expect(annotations(role)).toHaveLength(1);
  });
});

test("strict turns a warning into an error", () => {
  const app = App.of(doubtful(newStack()));
  CredentialChecks.addTo(app, { strict: true });
  expect(() => app.synth()).toThrow("ignored-secret");
});

test("a stack's override of a resource counts, both ways", () => {
  const stack = newStack();
  doubtful(stack);
  stack.addOverride("resource.postgresql_role.Role.password", null);
  stack.addOverride("resource.postgresql_role.Role.password_wo", "x");
  expect(CredentialAssertions.findings(stack)).toMatchObject([
    { rule: "write-only-without-version", path: "stack/Role" },
  ]);
});

describe("secret-exported", () => {
  const exporting = (attribute: string) => {
    const stack = newStack();
    const value = new Password(stack, "Token", { length: 8 }).getStringAttribute(attribute);
    new TerraformOutput(newStack(App.of(stack), "other"), "copy", { value, sensitive: true });
    return App.of(stack);
  };

  test("a secret that another stack reads", () => {
    const app = exporting("result");
    const checks = CredentialChecks.addTo(app);
    app.synth();
    expect(checks.findings).toMatchObject([{ rule: "secret-exported", level: "warning", path: "stack/Token" }]);
    expect(rules(exporting("result"))).toEqual(["secret-exported"]);
  });

  test("not another attribute", () => {
    expect(rules(exporting("length"))).toEqual([]);
  });
});

describe("waivers", () => {
  test("cover one rule, within their scope", () => {
    const stack = newStack();
    const part = new Construct(stack, "Part");
    broken(part);
    broken(stack);
    doubtful(part);
    CredentialChecks.waive(part, "Invalid-Replace-Trigger", "a later tool rewrites the JSON");
    expect(CredentialAssertions.findings(stack).map(({ path }) => path)).toEqual(["stack/Broken", "stack/Part/Role"]);
  });

  test("are reported when they match nothing", () => {
    const stack = newStack();
    CredentialChecks.waive(stack, "stale-read", "no longer true");
    expect(rules(stack)).toEqual(["unused-waiver"]);
  });

  test("need a known rule and a reason", () => {
    const stack = newStack();
    expect(() => CredentialChecks.waive(stack, "stale", "x")).toThrow('stack: rule: "stale" is not known; use one of');
    expect(() => CredentialChecks.waive(stack, "stale-read", " ")).toThrow("stack: reason:");
  });
});
