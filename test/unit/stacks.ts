import * as fs from "fs";
import * as path from "path";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { TerraformStack, Testing } from "cdktf";

/** Synthesizes an App with the stacks `producer` and `consumer`, as `cdktf synth` does. Both have the aws provider. */
export function synthStacks(build: (producer: TerraformStack, consumer: TerraformStack) => unknown) {
  const app = Testing.app();
  const [producer, consumer] = ["producer", "consumer"].map((name) => new TerraformStack(app, name));
  [producer, consumer].forEach((stack) => new AwsProvider(stack, "aws"));
  try {
    build(producer, consumer);
    app.synth();
    const read = (file: string) => JSON.parse(fs.readFileSync(path.join(app.outdir, file), "utf8"));
    const result = (name: string) => {
      const { synthesizedStackPath, dependencies, annotations } = read("manifest.json").stacks[name];
      const json = read(synthesizedStackPath);
      return {
        json,
        dependencies: dependencies as string[],
        warnings: (annotations as Record<string, string>[]).map((note) => `${note.constructPath}: ${note.message}`),
        /** The bodies of the resources of one type. */
        all: (type: string) => Object.values(json.resource?.[type] ?? {}) as (typeof json)[],
      };
    };
    return { producer: result("producer"), consumer: result("consumer") };
  } finally {
    fs.rmSync(app.outdir, { recursive: true, force: true });
  }
}
