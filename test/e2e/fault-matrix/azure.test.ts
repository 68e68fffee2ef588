import { clientSecret, keyVault, userInKeyVault } from "./azure";
import { delivered, secret } from "./consumers";
import { KEEPING } from "./keeping";
import { faultMatrix } from "./matrix";
import { ONCE_IN_GRID } from "../../lab";
import { azuread } from "../../lab/fakes/entra";
import { azurerm } from "../../lab/fakes/key-vault";

faultMatrix("Entra ID", {
  coverage: ONCE_IN_GRID,
  providers: azuread,
  subjects: [delivered(clientSecret("in place"), secret), delivered(clientSecret("overlap"), secret)],
});

faultMatrix("kept in Entra ID", {
  ...KEEPING,
  coverage: ONCE_IN_GRID,
  providers: azuread,
  subjects: [delivered(clientSecret("keep previous"), secret)],
});

faultMatrix("Key Vault", {
  coverage: ONCE_IN_GRID,
  providers: azurerm,
  subjects: [
    delivered(userInKeyVault({}), secret, keyVault),
    delivered(userInKeyVault({ overlap: true }), secret, keyVault),
  ],
});
