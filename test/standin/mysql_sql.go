package main

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// The stand-in runs no SQL. It recognises the library's two checks, and answers them from the server's file.
var (
	mysqlCheck   = regexp.MustCompile(`^SET SESSION sql_mode = IF\((.*), '([^']*)', @@SESSION.sql_mode\)$`)
	mysqlMembers = regexp.MustCompile(`WHERE from_user = '([^']*)' AND to_user <> '([^']*)'`)
)

func mysqlSQLResource() *schema.Resource {
	nothing := handler(func(context.Context, *schema.ResourceData) error { return nil })
	return &schema.Resource{
		Schema: fields{
			"name":       str(required, forceNew),
			"create_sql": str(required, forceNew),
			"delete_sql": str(required, forceNew),
		},
		CreateContext: handler(func(_ context.Context, d *schema.ResourceData) error {
			if err := mysqlStore.with(func(s *mysqlServer) error { return s.run(text(d, "create_sql")) }); err != nil {
				return fmt.Errorf("couldn't exec SQL: %w", err)
			}
			d.SetId(text(d, "name"))
			return nil
		}),
		ReadContext:   nothing,
		DeleteContext: nothing,
	}
}

func (s *mysqlServer) run(statement string) error {
	if statement == "DO 0" {
		return nil
	}
	check := mysqlCheck.FindStringSubmatch(statement)
	if check == nil {
		return fmt.Errorf("the stand-in does not know the statement %q", statement)
	}
	fails := s.IsMariaDB && strings.Contains(check[1], "MariaDB")
	if names := mysqlMembers.FindStringSubmatch(check[1]); names != nil {
		fails = slices.ContainsFunc(s.Accounts, func(a *mysqlAccount) bool {
			return a.IsDefiner && a.User != names[2] && slices.Contains(a.Roles, names[1])
		})
	}
	if fails {
		return fmt.Errorf("Error 1231 (42000): Variable 'sql_mode' can't be set to the value of '%s'", check[2])
	}
	return nil
}
