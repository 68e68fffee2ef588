/** What the fakes of Google's services share. */
import { TerraformStack } from "cdktf";
import { RawProvider } from "../../../lib";
import { CloudReply } from "../cloud";

export const PROJECT = "lab-project";

/** Secret Manager names a project by its number in every answer. */
export const PROJECT_NUMBER = "123456789012";

/** The real provider, with a token that only the fakes take. */
export function googleProvider(stack: TerraformStack, more: object = {}): RawProvider {
  const settings = { project: PROJECT, access_token: "lab", ...more };
  return new RawProvider(stack, "google", { name: "google", source: "hashicorp/google", version: ">= 7.11", settings });
}

const CODES = { INVALID_ARGUMENT: 400, FAILED_PRECONDITION: 400, NOT_FOUND: 404, ALREADY_EXISTS: 409 };

export function googleError(status: keyof typeof CODES, message: string): CloudReply {
  return { status: CODES[status], body: { error: { code: CODES[status], message, status } } };
}
