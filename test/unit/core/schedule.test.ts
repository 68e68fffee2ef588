import { Password } from "@cdktf/provider-random/lib/password";
import { TimeProvider } from "@cdktf/provider-time/lib/provider";
import { dependable, TerraformIterator, TerraformStack, TerraformVariable, Testing } from "cdktf";
import { Duration, RotationSchedule } from "../../../lib";
import { synth } from "../synth";

const clock = (every?: Duration) => synth((stack) => new RotationSchedule(stack, "S", { every })).only("time_rotating");

test("equal periods give equal JSON, whatever their unit", () => {
  expect(clock(Duration.hours(48))).toEqual(clock(Duration.days(2)));
  expect(clock(Duration.days(2)).rotation_days).toBe(2);
  expect(clock(Duration.hours(1.1)).rotation_minutes).toBe(66);
});

test("without a period there is no next rotation", () => {
  const { built } = synth((stack) => new RotationSchedule(stack, "S"));
  expect([built.nextRotation, clock().rotation_years]).toEqual([undefined, 1000]);
});

test("a period may be a token", () => {
  const { only } = synth((stack) => {
    new RotationSchedule(stack, "S", { every: Duration.days(new TerraformVariable(stack, "d", {}).numberValue) });
  });
  expect(only("time_rotating").rotation_minutes).toBe("${(var.d * 86400 / 60)}");
});

test.each([
  Duration.days(0),
  Duration.days(-1),
  Duration.seconds(30),
  Duration.seconds(90),
  Duration.days(NaN),
  Duration.days(1e6),
])("a period of %s is refused", (every) => {
  expect(() => clock(every)).toThrow(
    `stack/S: every: ${every} cannot be used; use a whole number of minutes, from 1 minute to`,
  );
});

test("a number is not a period", () => {
  expect(() => clock(90 as never)).toThrow("stack/S: every: is not a Duration");
});

test("the time provider is declared once, and yields to the user's", () => {
  const providers = (own: boolean) =>
    synth((stack) => {
      new RotationSchedule(stack, "A");
      new RotationSchedule(stack, "B");
      return own && new TimeProvider(stack, "time");
    }).json;
  expect(providers(false).provider.time).toHaveLength(1);
  expect(providers(true).provider.time).toHaveLength(1);
  expect(providers(true).terraform.required_providers.time.version).toBe("0.13.1");
});

describe("the epoch is created first", () => {
  const createsFirst = (build: (stack: TerraformStack, other: Password) => unknown) =>
    synth((stack) => build(stack, new Password(stack, "other", { length: 8 }))).only("terraform_data").lifecycle
      ?.create_before_destroy;

  test("with a literal or a variable as the trigger", () => {
    expect(createsFirst((stack) => new RotationSchedule(stack, "S", { trigger: "${a.b}" }))).toBe(true);
    const variable = (stack: TerraformStack) => new TerraformVariable(stack, "v", {}).stringValue;
    expect(createsFirst((stack) => new RotationSchedule(stack, "S", { trigger: variable(stack) }))).toBe(true);
  });

  test("unless that would spread to another resource", () => {
    expect(createsFirst((stack, other) => new RotationSchedule(stack, "S", { trigger: other.id }))).toBeUndefined();
    expect(
      createsFirst((stack, other) => (new RotationSchedule(stack, "S").resource.dependsOn = [dependable(other)])),
    ).toBeUndefined();
  });

  test("if that resource is created first itself", () => {
    const build = (stack: TerraformStack, other: Password) => {
      new RotationSchedule(stack, "S", { trigger: other.id });
      other.lifecycle = { createBeforeDestroy: true };
    };
    expect(createsFirst(build)).toBe(true);
  });
});

describe("replaceOnRotation", () => {
  test("adds its markers to the lifecycle, whenever and however the user sets theirs", () => {
    const { built, bodyOf } = synth((stack) => {
      const key = new Password(stack, "key", { length: 8 });
      const schedule = new RotationSchedule(stack, "S");
      schedule.replaceOnRotation(key);
      schedule.replaceOnRotation(key);
      key.lifecycle = { preventDestroy: true, replaceTriggeredBy: ["a.b"] };
      key.addOverride("lifecycle.replace_triggered_by", ["c.d"]);
      return key;
    });
    expect(bodyOf(built).lifecycle).toEqual({
      prevent_destroy: true,
      replace_triggered_by: [
        "a.b",
        "c.d",
        ...[/\.input\.saved$/, /\.triggers_replace\.\w+$/].map((entry) => expect.stringMatching(entry)),
      ],
    });
  });

  test.each([{ count: 2 }, { forEach: TerraformIterator.fromList(["a"]) }])("refuses a repeated resource", (repeat) => {
    const build = (stack: TerraformStack) =>
      new RotationSchedule(stack, "S").replaceOnRotation(new Password(stack, "key", { length: 8, ...repeat }));
    expect(() => synth(build)).toThrow("stack/S: resource: stack/key uses count or for_each; loop in TypeScript");
  });

  test("refuses a resource of another stack", () => {
    const app = Testing.app();
    const key = new Password(new TerraformStack(app, "b"), "key", { length: 8 });
    const schedule = new RotationSchedule(new TerraformStack(app, "a"), "S");
    expect(() => schedule.replaceOnRotation(key)).toThrow("a/S: resource: b/key is in another stack");
  });
});

test("HCL output is refused, not emitted without the wiring", () => {
  const stack = new TerraformStack(Testing.app(), "stack");
  new RotationSchedule(stack, "S");
  expect(() => stack.toHclTerraform()).toThrow("synthesize without --hcl");
});
