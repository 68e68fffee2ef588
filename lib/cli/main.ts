#!/usr/bin/env node
/** `credential-lifecycle`: picks the command. */
import { run as apply } from "./apply/command";
import { run as history } from "./history/command";
import { failed, finish, Outcome, outliveReader } from "./outcome";
import { run as review } from "./review/command";
import { run as rotate } from "./rotate/command";
import { run as status } from "./status/command";

const NAME = "credential-lifecycle";

const HELP = `Audits, reviews, rotates and revokes the credentials of Terraform and OpenTofu stacks.

Usage:
  ${NAME} status [DIR...]   list the credentials in state, with their ages
  ${NAME} review [PLAN]     show what a plan does to credentials
  ${NAME} apply [DIR...]    plan, review, apply, and repair what a failed run left
  ${NAME} rotate NAME...    rotate a credential or a schedule now
  ${NAME} revoke NAME...    end a leaked credential now, and replace it
  ${NAME} history FILE      print the journal of what was issued and ended

DIR is the folder of a synthesized stack, such as cdktf.out/stacks/shop.
TERRAFORM_BINARY_NAME picks the program; the default is terraform.
Each command has its own --help, and --version prints the package's version.
`;

async function main([command, ...args]: string[]): Promise<Outcome> {
  switch (command) {
    case "status":
      return status(args);
    case "review":
      return review(args, process.stdin);
    case "apply":
      return apply(args);
    case "rotate":
    case "revoke":
      return rotate(command, args);
    case "history":
      return history(args);
    case "--help":
    case "-h":
    case "help":
      return { code: 0, stdout: HELP, stderr: "" };
    case "--version":
      // eslint-disable-next-line @typescript-eslint/no-require-imports
      return { code: 0, stdout: `${require("../../package.json").version}\n`, stderr: "" };
    default: {
      const problem = command === undefined ? "needs a command" : `${JSON.stringify(command)} is not a command`;
      return failed(NAME, `${problem}; use status, review, apply, rotate, revoke or history, or see --help`);
    }
  }
}

outliveReader();
void main(process.argv.slice(2)).then(finish);
