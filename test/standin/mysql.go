package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

func mysqlProvider(release) *schema.Provider {
	return &schema.Provider{
		Schema: fields{"endpoint": str(optional), "username": str(optional), "password": str(optional)},
		ResourcesMap: map[string]*schema.Resource{
			"mysql_user":          mysqlUserResource(),
			"mysql_role":          mysqlRoleResource(),
			"mysql_grant":         mysqlGrantResource(),
			"mysql_default_roles": mysqlDefaultRolesResource(),
			"mysql_sql":           mysqlSQLResource(),
		},
	}
}

func mysqlUserResource() *schema.Resource {
	unlessGiven := suppressed(func(_, _, given string, _ *schema.ResourceData) bool { return given == "" })
	savedAsDigest := func(s *schema.Schema) {
		s.StateFunc = func(value any) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(value.(string)))) }
	}
	writeOnly := func(s *schema.Schema) {
		s.WriteOnly, s.ConflictsWith, s.RequiredWith = true, []string{"plaintext_password"}, []string{"password_wo_version"}
	}
	return &schema.Resource{
		CreateContext: handler(createMysqlUser),
		ReadContext:   handler(readMysqlUser),
		UpdateContext: handler(updateMysqlUser),
		DeleteContext: handler(func(ctx context.Context, d *schema.ResourceData) error {
			return mysqlAlter(ctx, "delete", text(d, "user"), text(d, "host"), (*mysqlServer).drop)
		}),
		Importer: &schema.ResourceImporter{
			StateContext: func(_ context.Context, d *schema.ResourceData, _ any) ([]*schema.ResourceData, error) {
				user, host, found := strings.Cut(d.Id(), "@")
				if !found {
					return nil, fmt.Errorf("the id %s is not USER@HOST", d.Id())
				}
				return []*schema.ResourceData{d}, setAll(d, object{"user": user, "host": host})
			},
		},
		Schema: fields{
			"user":                 str(required, forceNew),
			"host":                 str(byDefault("localhost"), forceNew),
			"plaintext_password":   str(optional, sensitive, savedAsDigest),
			"password_wo":          str(optional, sensitive, writeOnly),
			"password_wo_version":  integer(optional, func(s *schema.Schema) { s.RequiredWith = []string{"password_wo"} }),
			"auth_string_hex":      str(optional, sensitive, unlessGiven),
			"tls_option":           str(byDefault("NONE")),
			"discard_old_password": boolean(byDefault(false)),
			"max_user_connections": integer(optional),
		},
	}
}

func writeOnlyPassword(d *schema.ResourceData) string {
	if value := d.GetRawConfig().GetAttr("password_wo"); !value.IsNull() {
		return value.AsString()
	}
	return ""
}

func createMysqlUser(ctx context.Context, d *schema.ResourceData) error {
	account := mysqlAccount{
		User:           text(d, "user"),
		Host:           text(d, "host"),
		Password:       cmp.Or(writeOnlyPassword(d), text(d, "plaintext_password")),
		TLS:            text(d, "tls_option"),
		MaxConnections: d.Get("max_user_connections").(int),
	}
	if err := mysqlWrite(ctx, "create", account.User, func(s *mysqlServer) error { return s.add(account) }); err != nil {
		return err
	}
	d.SetId(account.User + "@" + account.Host)
	return nil
}

func readMysqlUser(_ context.Context, d *schema.ResourceData) error {
	account, err := mysqlLookUp(text(d, "user"), text(d, "host"))
	switch {
	case err != nil:
		return err
	case account == nil:
		d.SetId("")
		return nil
	case len(account.DefaultRoles) > 0:
		// The provider cannot parse SHOW CREATE USER for such an account, and keeps what state has.
		return nil
	}
	// Hex digits stand for the server's salted hash, so that writing them back restores the password.
	hash := hex.EncodeToString([]byte(account.Password))
	return setAll(d, object{"host": account.Host, "tls_option": cmp.Or(account.TLS, "NONE"), "auth_string_hex": hash})
}

func updateMysqlUser(ctx context.Context, d *schema.ResourceData) error {
	return mysqlAlter(ctx, "update", text(d, "user"), text(d, "host"), func(_ *mysqlServer, account *mysqlAccount) error {
		if d.HasChange("tls_option") {
			account.TLS = text(d, "tls_option")
			if lastRead, _ := hex.DecodeString(text(d, "auth_string_hex")); len(lastRead) > 0 {
				account.Password = string(lastRead)
			}
		}
		if d.Get("discard_old_password").(bool) {
			account.SecondPassword = ""
		}
		// The version wins even when it is being removed, and then sets an empty password.
		if d.HasChange("password_wo_version") {
			account.Password = writeOnlyPassword(d)
		} else if d.HasChange("plaintext_password") {
			account.Password = text(d, "plaintext_password")
		}
		if d.HasChange("max_user_connections") {
			account.MaxConnections = d.Get("max_user_connections").(int)
		}
		return nil
	})
}
