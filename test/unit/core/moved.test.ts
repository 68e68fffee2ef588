import { IamRole } from "@cdktf/provider-aws/lib/iam-role";
import { Password } from "@cdktf/provider-random/lib/password";
import { Fn, TerraformLocal, TerraformStack, TerraformVariable, Testing } from "cdktf";
import { Construct } from "constructs";
import {
  Adopt,
  CredentialAssertions,
  DbEngine,
  Delivery,
  Duration,
  Moved,
  RawDataSource,
  RawResource,
  Resources,
  RotatingDbUser,
  RotationSchedule,
  VcfAutoRotatePolicy,
  VcfProvider,
  Workload,
} from "../../../lib";
import { warnings } from "../synth";

type Build = (stack: TerraformStack) => unknown;

function stackOf(build: Build): TerraformStack {
  const stack = new TerraformStack(Testing.app({ enableFutureFlags: true }), "Stack");
  build(stack);
  return stack;
}

const jsonOf = (build: Build) => JSON.parse(Testing.synth(stackOf(build)));

/** The construct at a path, created as needed. */
const at = (stack: Construct, path: string): Construct =>
  path.split("/").reduce((scope, id) => scope.node.tryFindChild(id) ?? new Construct(scope, id), stack);

const password = (scope: Construct, id = "P") => new Password(scope, id, { length: 8 });
const user = (scope: Construct, id = "App") =>
  new RotatingDbUser(scope, id, { engine: DbEngine.postgreSql(), username: "app" });

function addresses(json: ReturnType<typeof jsonOf>): string[] {
  return Object.entries<object>(json.resource)
    .flatMap(([type, named]) => Object.keys(named).map((name) => `${type}.${name}`))
    .sort();
}

/** Requires that the `moved` blocks lead from the resources of each earlier version to exactly those of the last. */
function expectOpens(...versions: Build[]): void {
  const latest = jsonOf(versions.at(-1)!);
  const next = new Map<string, string>(latest.moved.map(({ from, to }: Record<string, string>) => [from, to]));
  expect([next.size, new Set(next.values()).size]).toEqual([latest.moved.length, latest.moved.length]);
  const follow = (address: string): string => (next.has(address) ? follow(next.get(address)!) : address);
  versions.forEach((build) => expect(addresses(jsonOf(build)).map(follow).sort()).toEqual(addresses(latest)));
}

/** A version with one resource below `path`, and calls of `Moved.from` as pairs of a present and an old path. */
const layout =
  (path: string, ...calls: [string, string][]): Build =>
  (stack) => {
    calls.forEach(([now, old]) => Moved.from(at(stack, now), old));
    password(at(stack, path));
  };

describe("Moved.from", () => {
  test("moves a resource", () => {
    const { moved } = jsonOf((stack) => Moved.from(password(stack, "New"), "Old"));
    expect(moved).toEqual([{ from: "random_password.Old", to: "random_password.New" }]);
  });

  test.each(["/Team/Old", "Team/Old/", "./Team/Old", "Team//Old"])("reads %s as Team/Old", (path) => {
    expect(jsonOf(layout("New", ["New", path]))).toEqual(jsonOf(layout("New", ["New", "Team/Old"])));
  });

  test.each<[string, string[], [string, string][]]>([
    [
      "two renames",
      ["A", "B", "C"],
      [
        ["C", "A"],
        ["C", "B"],
      ],
    ],
    [
      "a rename that is taken back",
      ["A", "B", "A"],
      [
        ["A", "A"],
        ["A", "B"],
      ],
    ],
    [
      "a child, then its parent",
      ["Old/A", "Old/B", "New/B"],
      [
        ["New/B", "Old/A"],
        ["New", "Old"],
      ],
    ],
    [
      "a parent, then its child",
      ["Old/A", "New/A", "New/B"],
      [
        ["New/B", "New/A"],
        ["New", "Old"],
      ],
    ],
    [
      "a child out of a moved parent",
      ["Old/A", "New/A", "A"],
      [
        ["A", "New/A"],
        ["New", "Old"],
      ],
    ],
    ["a move into a parent of the old id", ["App", "App/User"], [["App/User", "App"]]],
    ["a move out of such a parent", ["App/User", "App"], [["App", "App/User"]]],
    [
      "a child within such a move",
      ["App/A", "App/User/A", "App/User/B"],
      [
        ["App/User", "App"],
        ["App/User/B", "App/User/A"],
      ],
    ],
    [
      "a parent and a child that swap",
      ["A/B", "B/A"],
      [
        ["B/A", "A/B"],
        ["B", "A/B/X"],
      ],
    ],
    ["a parent with the id of the stack", ["Stack/A", "A"], [["A", "./Stack/A"]]],
  ])("opens each layout after %s, and knows the oldest", (_, paths, calls) => {
    const latest = layout(paths.at(-1)!, ...calls);
    expectOpens(...paths.slice(0, -1).map((path) => layout(path)), latest);
    expect(Moved.history(at(stackOf(latest), paths.at(-1)!))[0]).toEqual({ path: paths[0] });
  });

  test("calls for different constructs can come in any order", () => {
    const calls: [string, string][] = [
      ["New/B", "New/A"],
      ["New", "Old"],
    ];
    expect(jsonOf(layout("New/B", ...calls))).toEqual(jsonOf(layout("New/B", ...calls.reverse())));
  });

  test("what was taken out of a parent keeps its state, although the parent has a new child of its id", () => {
    const { moved } = jsonOf((stack) => {
      layout("New/A", ["New", "Old"])(stack);
      layout("Out", ["Out", "Old/A"])(stack);
    });
    expect(moved).toEqual([{ from: addresses(jsonOf(layout("Old/A")))[0], to: expect.stringContaining(".Out_P_") }]);
  });

  test("leaves alone an overridden name, a name that stays, and what is not in state", () => {
    const { moved } = jsonOf((stack) => {
      password(at(stack, "New")).overrideLogicalId("fixed");
      new RawDataSource(at(stack, "New"), "Data", { type: "random_thing", body: {} });
      new TerraformLocal(at(stack, "New"), "Local", 1);
      Moved.from(at(stack, "New"), "Old");
      Moved.from(password(at(stack, "Same"), "Default"), "Same");
    });
    expect(moved).toBeUndefined();
  });

  test("the stack's other moves end where the chain starts", () => {
    const movesWith = (from: string, to: string) =>
      jsonOf((stack) => {
        stack.addOverride("moved", [{ from: `random_password.${from}`, to: `random_password.${to}` }]);
        Moved.from(password(stack, "New"), "Old");
      }).moved.map((block: object) => Object.values(block).join(" ").replaceAll("random_password.", ""));
    expect(movesWith("raw", "New")).toEqual(["raw Old", "Old New"]);
    expect(movesWith("raw", 'New["a"]')).toEqual(['raw Old["a"]', "Old New"]);
    expect(movesWith("New[0]", "New[1]")).toEqual(["New[0] New[1]", "Old New"]);
    expect(movesWith("Old", "New")).toEqual(["Old New"]);
    expect(movesWith("a", "b")).toEqual(["a b", "Old New"]);
  });

  test.each<[string, Build]>([
    ['Stack/A: Moved.from: "" is not a path within the stack; give the ids', layout("A", ["A", ""])],
    ['"/" is not a path within the stack', layout("A", ["A", "/"])],
    ['"../B" is not a path within the stack', layout("A", ["A", "../B"])],
    ["undefined is not a path within the stack", layout("A", ["A", undefined as never])],
    ['"Stack/B" starts with the id of the stack; write "B", or "./Stack/B" if', layout("A", ["A", "Stack/B"])],
    ['"A" is the path that the construct has now', layout("A", ["A", "A"])],
    ["Stack/A: Moved.from: is a token", layout("A", ["A", Fn.upper("b")])],
    ["Stack: Moved.from: the construct is not within a stack", (stack) => Moved.from(stack, "Old")],
    ["Moved.from: construct: is not a construct", () => Moved.from(Delivery.secretsManager({}) as never, "Old")],
    ['Moved.fromId: "a/b" is not valid', (stack) => Moved.fromId(password(stack), "a/b")],
    [
      "Stack/A: Moved.from: the old address random_password.B is still in use",
      (stack) => Moved.from(password(stack, "A"), password(stack, "B").node.id),
    ],
    [
      "random_password.Old would move to both random_password.B and random_password.A",
      (stack) => ["A", "B"].forEach((id) => Moved.from(password(stack, id), "Old")),
    ],
    [
      "random_password.Old would move to both random_password.A and random_password.B",
      (stack) => {
        Moved.from(password(stack, "A"), "Old");
        Adopt.resource(stack, password(stack, "B"), { address: "random_password.Old" });
      },
    ],
  ])("refuses: %s", (message, build) => {
    expect(() => jsonOf(build)).toThrow(message);
  });
});

describe("what is named after something else", () => {
  test.each(["construct", "token"])("a grant follows its credential and its role, given as a %s", (kind) => {
    const version =
      (home: string, roles: string, ...calls: [string, string][]): Build =>
      (stack) => {
        const role = new IamRole(at(stack, roles), "Role", { assumeRolePolicy: "{}" });
        const copy = Delivery.secretsManager({});
        user(at(stack, home)).deliverTo(copy);
        copy.grantRead(kind === "token" ? { name: role.name } : role);
        calls.forEach(([now, old]) => Moved.from(at(stack, now), old));
      };
    expectOpens(version("A", "R"), version("A", "S", ["S", "R"]));
    expectOpens(version("A", "A"), version("B", "B", ["B", "A"]));
    expectOpens(version("A", "R"), version("A/In", "R"), version("A/In", "S", ["S", "R"], ["A/In/App", "A/App"]));
  });

  test("a grant follows a role of another stack", () => {
    const version =
      (id: string): Build =>
      (stack) => {
        const role = new IamRole(new TerraformStack(stack.node.root, "Roles"), id, { assumeRolePolicy: "{}" });
        const copy = Delivery.secretsManager({});
        user(stack).deliverTo(copy);
        copy.grantRead(role);
        Moved.fromId(role, "Old");
      };
    expectOpens(version("Old"), version("New"));
  });

  test("replaceOnRotation follows the resource", () => {
    const version =
      (id: string): Build =>
      (stack) => {
        const resource = password(stack, id);
        new RotationSchedule(stack, "Schedule").replaceOnRotation(resource);
        Moved.fromId(resource, "Old");
      };
    expectOpens(version("Old"), version("New"));
  });

  test("a digest in a restart's annotation stays, but only with Moved", () => {
    const key = (id: string, ...old: string[]) => {
      const { resource } = jsonOf((stack) => {
        const app = user(stack, id);
        app.deliverTo(Delivery.kubernetesSecret({ name: "n".repeat(64), restart: [Workload.deployment("api")] }));
        new RawResource(stack, "Api", { type: "kubernetes_deployment_v1", body: { metadata: { name: "api" } } });
        old.forEach((path) => Moved.from(app, path));
      });
      const [{ field_manager }] = Object.values<{ field_manager: string }>(resource.kubernetes_annotations);
      expect(resource.kubernetes_deployment_v1.Api.lifecycle.ignore_changes).toEqual([
        `spec[0].template[0].metadata[0].annotations["${field_manager}"]`,
      ]);
      return field_manager;
    };
    expect([key("B", "A"), key("C", "A", "B")]).toEqual([key("A"), key("A")]);
    expect(key("B")).not.toBe(key("A"));
  });

  test("a VCF write keeps its place in the line, but only with Moved", () => {
    const isFirst = (declared: boolean) => {
      const policies: VcfAutoRotatePolicy[] = [];
      const { resource } = jsonOf((stack) => {
        new VcfProvider(stack, "vcf");
        for (const id of ["Z", "M"]) {
          const account = { resourceType: "VCENTER", resourceName: id, username: "root", resourceId: id };
          policies.push(new VcfAutoRotatePolicy(stack, id, { ...account, every: Duration.days(10) }));
        }
        Moved.fromId(policies[0], declared ? "A" : "Z");
      });
      const [z, m] = policies.map((policy) => policy.resource);
      return resource[m.terraformResourceType][m.friendlyUniqueId].depends_on.includes(Resources.address(z));
    };
    expect([isFirst(true), isFirst(false)]).toEqual([true, false]);
  });
});

describe("keepsCredentials", () => {
  const version = (id: string, { text = "a", variable = false } = {}) =>
    stackOf((stack) => {
      const scope = at(stack, id);
      const data = new RawDataSource(scope, "Data", { type: "random_thing", body: {} }).getStringAttribute("id");
      const local = new TerraformLocal(scope, "Local", `${text}-${data}`).asString;
      const input = variable ? new TerraformVariable(scope, "Input", {}).stringValue : undefined;
      new RawResource(scope, "Role", { type: "postgresql_role", body: { password: `x${local}${data}` } });
      new RawResource(scope, "Token", { type: "random_password", body: { keepers: { local, data, input } } });
      Moved.fromId(scope, "Old");
    });
  const { storedFormat, keepsCredentials } = CredentialAssertions;

  test("follows locals and data sources, also within text of which it has only a digest", () => {
    const before = storedFormat(version("Old"));
    expect(before[0].triggers.password).toMatch(/^sha256:/);
    keepsCredentials(before, version("New"));
    expect(() => keepsCredentials(before, version("New", { text: "b" }))).toThrow(/Role_\w+: local\.New_Local_\w+ was/);
  });

  test("reports a variable that the move renames, since its value is given by name", () => {
    const before = storedFormat(version("Old", { variable: true }));
    expect(() => keepsCredentials(before, version("New", { variable: true }))).toThrow("keepers.input was");
  });
});

describe("overrideLogicalId", () => {
  test("is ignored on a credential's resource, with a warning that points to Moved", () => {
    const build: Build = (stack) => user(stack).resource.overrideLogicalId("mine");
    expect(jsonOf(build).resource).toEqual(jsonOf(user).resource);
    expect(warnings(build)).toEqual([
      expect.stringMatching(/App\/Resource: overrideLogicalId: is ignored.*Moved\.from/),
    ]);
  });

  test("gives no warning where it works", () => {
    const build: Build = (stack) => [user(stack), password(stack).overrideLogicalId("mine")];
    expect([warnings(build), Object.keys(jsonOf(build).resource.random_password)]).toEqual([
      [],
      expect.arrayContaining(["mine"]),
    ]);
  });
});
