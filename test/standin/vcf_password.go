package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
)

// vcfPasswordChange is a resource whose creation changes passwords.
type vcfPasswordChange struct{ op, timeField string }

var (
	vcfRotate = vcfPasswordChange{"rotate", "last_rotate_time"}
	vcfUpdate = vcfPasswordChange{"update", "last_update_time"}
)

// resource has no Update, though the fields inside `credentials` do not force replacement.
func (c vcfPasswordChange) resource(r release) *schema.Resource {
	resourceType, password := str(required, forceNew), str(required, sensitive)
	if c == vcfRotate {
		resourceType.ValidateFunc = validation.StringInSlice(vcfResourceTypes(r), false)
		password = str(computed, sensitive)
	}
	arguments := fields{
		"resource_name": str(required, forceNew),
		"resource_type": resourceType,
		"credentials": blocks(fields{
			"credential_type": str(required, checked(validation.StringInSlice([]string{"SSO", "SSH", "API", "FTP", "AUDIT"}, true))),
			"user_name":       str(required),
			"password":        password,
		}, required, nonEmpty, forceNew),
		c.timeField: str(computed),
	}
	if !r.atLeast(0, 15, 1) {
		arguments["once_only"] = boolean(byDefault(true), forceNew)
	}
	return &schema.Resource{
		CreateContext: handler(c.create),
		ReadContext:   handler(readVcfPasswords),
		DeleteContext: schema.NoopContext,
		Schema:        arguments,
	}
}

func vcfListed(d *schema.ResourceData) []object {
	return convert[[]object](d.Get("credentials"))
}

func (c vcfPasswordChange) id(d *schema.ResourceData) string {
	parts := []string{c.op, text(d, "resource_name"), text(d, "resource_type")}
	for _, listed := range vcfListed(d) {
		parts = append(parts, listed["credential_type"].(string), listed["user_name"].(string))
	}
	return vcfID(parts...)
}

func (c vcfPasswordChange) create(ctx context.Context, d *schema.ResourceData) error {
	name, resourceType, credentials := text(d, "resource_name"), text(d, "resource_type"), vcfListed(d)
	if c == vcfRotate {
		for _, listed := range credentials {
			delete(listed, "password")
		}
	}
	var changedAt string
	entry := write{Op: c.op, Target: name, Sent: object{"resource_type": resourceType, "credentials": credentials}}
	if err := vcfTask(ctx, entry, func(s *vcfService) error {
		for _, listed := range credentials {
			accounts, err := s.addressed(vcfFilter{
				resourceName:   name,
				resourceType:   resourceType,
				userName:       listed["user_name"].(string),
				credentialType: listed["credential_type"].(string),
			})
			if err != nil {
				return err
			}
			account, password := accounts[0], newPassword()
			if c == vcfRotate {
				account.Rotations++
			} else {
				account.Updates++
				if password = listed["password"].(string); password == "" {
					return refusal(400, "the password of %q is empty", account.UserName)
				}
			}
			changedAt = max(changedAt, account.setPassword(password))
		}
		return nil
	}); err != nil {
		return err
	}
	d.SetId(c.id(d))
	if err := d.Set(c.timeField, changedAt); err != nil || c == vcfUpdate {
		return err
	}
	return readVcfPasswords(ctx, d)
}

// readVcfPasswords serves both resources, and gives both the id of a rotation, as the vendor's does.
func readVcfPasswords(_ context.Context, d *schema.ResourceData) error {
	accounts, err := vcfList(vcfFilter{resourceName: text(d, "resource_name"), resourceType: text(d, "resource_type")})
	if err != nil {
		return err
	}
	credentials := vcfListed(d)
	for _, listed := range credentials {
		for _, account := range accounts {
			if listed["user_name"] == account.UserName && listed["credential_type"] == account.CredentialType {
				listed["password"] = account.Password
			}
		}
	}
	d.SetId(vcfRotate.id(d))
	return d.Set("credentials", credentials)
}
