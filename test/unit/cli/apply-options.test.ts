import { parseOptions } from "../../../lib/cli/apply/options";

test.each([
  [["dir", "--auto-approve", "-var", "a=b c", "-target=x.y"]],
  [["-auto-approve", "--var=a=b c", "--target", "x.y", "dir"]],
  [["--auto-approve", "dir", "--", "-var=a=b c", "-target", "x.y"]],
])("ordinary spellings mean the same: %j", (args) => {
  expect(parseOptions(args)).toMatchObject({
    operands: ["dir"],
    autoApprove: true,
    passed: ["-var=a=b c", "-target=x.y"],
  });
});

test("the review's flags are kept", () => {
  const { policy, passed, operands } = parseOptions(["--allow-destroy", "a.b", "--allow-destroy=c.d", "--strict"]);
  expect([policy, passed, operands]).toEqual([{ allowDestroy: ["a.b", "c.d"], strict: true }, [], []]);
});

test.each([
  [["-out=tfplan"], "-out: cannot be passed on; the plan holds secrets"],
  [["--allow-due"], "remove it"],
  [["-chdir=x"], "give the folder as DIR"],
  [["--dry-run"], "is an option of rotate only"],
  [["--auto-approve=false"], "does not take an argument"],
])("%j is refused", (args, message) => {
  expect(() => parseOptions(args)).toThrow(message);
});
