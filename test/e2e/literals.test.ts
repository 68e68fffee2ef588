/** Any text survives the library's literals, as judged by real Terraform in one batch. */
import { Fn, TerraformLocal, TerraformVariable } from "cdktf";
import fc from "fast-check";
import { Hcl } from "../../lib";
import { ALL_TOOLS, control, scenario } from "../lab";
import { VerbatimResource } from "../verbatim";

const syntax = fc.constantFrom(
  ..."${ %{ $${ %%{ $ % { } ~ \" ' \\ \\n \\u0024 ${var.v} %{if <<EOT // # é 日本 🔑".split(" "),
  "\n",
  "\r",
  "\t",
  " ",
  "\0",
);
const anyText = fc.string({
  unit: fc.oneof({ arbitrary: syntax, weight: 4 }, fc.string({ unit: "binary", maxLength: 2 })),
});
// Terraform holds text in normal form C. The library refuses other text where its bytes matter.
const samples = fc.sample(anyText, { seed: 559, numRuns: 400 }).map((sample) => sample.normalize());

control("the same text in a plain property is read as code", async (ws) => {
  ws.synth((stack) => new VerbatimResource(stack, "all", "terraform_data", { input: "pa${ss" }));
  expect((await ws.run("plan").catch((error) => ({ output: error.message }))).output).toMatch(/Unclosed template/);
});

scenario(
  "text arrives unchanged as an argument, as a key, in an expression and next to tokens",
  async (ws) => {
    ws.synth((stack) => {
      const token = new TerraformVariable(stack, "v", { type: "string", default: "|" }).stringValue;
      const call = Fn.join("", [token, new TerraformLocal(stack, "l", "}").asString]);
      const input = samples.map((sample) => [
        Hcl.text(sample),
        Hcl.textMap({ [`k${sample}`]: sample }),
        Hcl.of`jsonencode(${{ [sample]: [sample, null, 0, false] }})`,
        Hcl.text(`${sample}${token}${sample}`),
        Hcl.of`upper(${""}) == "" ? ${`${call}${sample}${Hcl.of`${sample}`}`} : ""`,
      ]);
      new VerbatimResource(stack, "all", "terraform_data", { input });
    });
    await ws.apply();
    const results = ws.state().resources[0].instances[0].attributes.input.value;
    samples.forEach((sample, i) => {
      const [plain, keyed, json, mixed, nested] = results[i];
      expect([plain, keyed, JSON.parse(json), mixed, nested]).toEqual([
        sample,
        { [`k${sample}`.normalize()]: sample },
        { [sample]: [sample, null, 0, false] },
        `${sample}|${sample}`.normalize(),
        `|}${sample}${sample}`.normalize(),
      ]);
    });
  },
  ALL_TOOLS,
);
