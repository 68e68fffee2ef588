/** The public building blocks and the guards, on the real random provider. */
import { Password } from "@cdktf/provider-random/lib/password";
import { TerraformOutput } from "cdktf";
import { overlap, Program, raw, schedule } from "./program";
import { ALL_TOOLS, Workspace } from "../../lab";

/** Each output is a pair: what a consumer read, and what the resource holds. */
function agreeing(ws: Workspace): string[] {
  return Object.keys(ws.state().outputs).map((name) => {
    const [read, held] = ws.output(name);
    expect([name, read]).toEqual([name, held]);
    return held;
  });
}

export const buildingBlocks: Program = {
  build(lib, stack, { trigger }) {
    const shared = schedule(lib, stack, trigger);
    const expose = (name: string, read: string, resource: Password) =>
      new TerraformOutput(stack, `${name}-output`, { value: [read, resource.result], sensitive: true });

    for (const strategy of [undefined, overlap(lib)]) {
      for (const how of ["keepers", "replace", "identity", "replace-identity", "triggers", "replace-triggers"]) {
        const name = `${how}${strategy ? "-overlap" : ""}`;
        const rotation = new lib.Rotation(stack, `${name}-rotation`, { schedule: shared, strategy });
        const replace = how.includes("replace");
        const keepers = replace ? undefined : { rotation: rotation.version };
        const resource = new Password(stack, `${name}-password`, { length: 20, keepers });
        const credential = new lib.Credential(stack, name, {
          resource,
          rotation,
          replace,
          identity: how.includes("identity") ? resource.bcryptHash : undefined,
          triggers: how.includes("triggers") ? { trigger } : undefined,
          adopted: how === "triggers",
          secrets: { token: lib.SecretValue.fromToken(resource.result) },
          attributes: { user: "app" },
        });
        const copy = credential.deliverTo({
          id: "Own",
          bind: (scope, { fields }) => ({
            resource: new Password(scope, "Copy", { length: 8, keepers: { token: fields.token.unsafeUnwrap() } }),
          }),
        });
        expose(name, copy.getStringAttribute("keepers.token"), resource);
      }
    }

    const plain = new Password(stack, "plain-password", { length: 20, keepers: { trigger } });
    const secrets = { token: lib.SecretValue.fromToken(plain.result) };
    const credential = new lib.Credential(stack, "Plain", { resource: plain, triggers: { trigger }, secrets });
    expose("plain", credential.field("token").unsafeUnwrap(), plain);

    const [changed, scheduled] = ["changed", "scheduled"].map((name) => new Password(stack, name, { length: 20 }));
    new lib.ReplaceOnChange(stack, "Replace", { resource: changed, triggers: { trigger } });
    expose("changed", new lib.AfterApply(stack, "Applied", { resource: changed }).read(changed.result), changed);
    shared.replaceOnRotation(scheduled);
    expose("scheduled", scheduled.result, scheduled);

    new lib.RotationSchedule(stack, "Manual");
    new lib.RotationSchedule(stack, "Minutes", { every: lib.Duration.hours(36) });
  },
  run: { isEdit: true, due: ALL_TOOLS, live: agreeing },
};

export const guards: Program = {
  build(lib, stack, { trigger }) {
    for (const onChange of Object.values(lib.OnChange)) {
      // A change that is refused cannot be part of a rotation.
      const value = onChange === lib.OnChange.REFUSE ? "1" : trigger;
      const stable = new Password(stack, `stable-${onChange}`, { length: 20, keepers: { value } });
      new lib.StableArgument(stack, `Map${onChange}`, {
        resource: stable,
        path: "keepers",
        defaults: { tier: "standard" },
        onChange,
      });
      const special = { resource: stable, path: "override_special", defaultValue: "-", onChange };
      new lib.StableArgument(stack, `Single${onChange}`, special);
      const blanked = raw(stack, "random_password", `blanked-${onChange}`, {
        length: 20,
        keepers: { secret: value, sibling: "a" },
      });
      new lib.BlankedSecret(stack, `Blanked${onChange}`, { resource: blanked, paths: ['keepers["secret"]'], onChange });
      for (const resource of onChange === lib.OnChange.REFUSE ? [] : [stable, blanked]) {
        const result = resource.getStringAttribute("result");
        new TerraformOutput(stack, `${resource.node.id}-output`, { value: result, sensitive: true });
      }
    }
  },
  run: { isEdit: true, live: (ws) => Object.keys(ws.state().outputs).map((name) => ws.output(name)) },
};
