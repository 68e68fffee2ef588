/** The client's arguments other than its secret. */
import { Construct } from "constructs";
import { Props } from "../../public";

/** What the construct sets itself. */
const OWN = /^(realm_id|client_id|access_type|import|client_secret.*)$/;

/**
 * The arguments that the provider resets when they are left out, each with its default unless that is empty or false.
 * A new client gets a service account, without which its secret could not get a token.
 */
export const RESET: Record<string, unknown> = {
  service_accounts_enabled: true,
  enabled: true,
  client_authenticator_type: "client-secret",
  full_scope_allowed: true,
  use_refresh_tokens: true,
  backchannel_logout_session_required: true,
  use_refresh_tokens_client_credentials: undefined,
  pkce_code_challenge_method: undefined,
  login_theme: undefined,
  standard_token_exchange_enabled: undefined,
  allow_refresh_token_in_standard_token_exchange: undefined,
  frontchannel_logout_url: undefined,
  backchannel_logout_url: undefined,
  backchannel_logout_revoke_offline_sessions: undefined,
  oauth2_device_authorization_grant_enabled: undefined,
  oauth2_device_code_lifespan: undefined,
  oauth2_device_polling_interval: undefined,
  always_display_in_console: undefined,
  extra_config: undefined,
};

/** These are reset too. But they are blocks, which no expression can fill in, so they are left alone unless given. */
export const BLOCKS = ["authorization", "authentication_flow_binding_overrides"];

export function checkSettings(scope: Construct, settings: Record<string, unknown>): void {
  Props.requireWrittenOut(scope, { settings });
  for (const name of Object.keys(settings)) {
    const allowed = "the Terraform names of keycloak_openid_client, such as valid_redirect_uris";
    Props.requireMatch(scope, "settings", name, /^[a-z\d_]+$/, allowed);
    if (OWN.test(name)) {
      throw Props.error(scope, `settings.${name}`, "is set by this construct", "remove it");
    }
  }
}
