/**
 * Users' state holds our resource addresses and trigger values: changing one rotates or destroys a live credential.
 * `stored-format/` records them for each example. A change to a record needs a tested migration.
 */
import * as fs from "fs";
import * as path from "path";
import { Testing } from "cdktf";
import { examples } from "../../examples";
import { CredentialAssertions } from "../../lib";

describe.each(examples())("the example %s", (name, Stack) => {
  const stack = () => new Stack(Testing.app(), name);

  test("passes cdktf's validations", () => {
    expect(Object.keys(JSON.parse(Testing.synth(stack(), true)).resource)).not.toEqual([]);
  });

  test("keeps its addresses and trigger values", () => {
    const file = path.join(__dirname, "stored-format", `${name}.json`);
    const format = CredentialAssertions.storedFormat(stack());
    // Only a missing record is written, and never in CI: `jest -u` must not be able to bless a change.
    if (!fs.existsSync(file) && !process.env.CI) {
      fs.writeFileSync(file, `${JSON.stringify(format, null, 2)}\n`);
    }
    expect(format).toEqual(JSON.parse(fs.readFileSync(file, "utf8")));
  });
});
