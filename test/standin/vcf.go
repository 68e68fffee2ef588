package main

import (
	"context"
	"crypto/md5"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
)

func vcfProvider(r release) *schema.Provider {
	return &schema.Provider{
		Schema: fields{
			"sddc_manager_host":     str(optional),
			"sddc_manager_username": str(optional),
			"sddc_manager_password": str(optional, sensitive),
			"allow_unverified_tls":  boolean(optional),
		},
		ResourcesMap: map[string]*schema.Resource{
			"vcf_credentials_rotate":             vcfRotate.resource(r),
			"vcf_credentials_update":             vcfUpdate.resource(r),
			"vcf_credentials_auto_rotate_policy": vcfPolicyResource(r),
		},
		DataSourcesMap: map[string]*schema.Resource{"vcf_credentials": vcfCredentialsSource(r)},
	}
}

func vcfResourceTypes(r release) []string {
	types := []string{
		"BACKUP", "ESXI", "NSX_ALB", "NSX_CONTROLLER", "NSX_MANAGER", "NSXT_MANAGER", "PSC",
		"VCENTER", "VRA", "VRLI", "VRSLCM", "VXRAIL_MANAGER", "WSA",
	}
	if r.atLeast(0, 11, 0) {
		return append(types, "NSXT_EDGE", "VROPS")
	}
	return append(types, "NSX_EDGE")
}

func vcfID(parts ...string) string {
	return fmt.Sprintf("%x", md5.Sum([]byte(strings.Join(parts, "\n"))))
}

func vcfCredentialsSource(r release) *schema.Resource {
	return &schema.Resource{
		ReadContext: handler(readVcfCredentials),
		Schema: fields{
			"resource_name": str(optional),
			"resource_ip":   str(optional),
			"resource_type": str(optional, checked(validation.StringInSlice(vcfResourceTypes(r), false))),
			"domain_name":   str(optional),
			"account_type":  str(optional, checked(validation.StringInSlice([]string{"USER", "SYSTEM", "SERVICE"}, true))),
			"page":          integer(optional, checked(validation.IntAtLeast(0))),
			"page_size":     integer(optional, checked(validation.IntAtLeast(0))),
			"credentials": blocks(fields{
				"id":                         str(computed),
				"user_name":                  str(computed),
				"password":                   str(computed), // Not sensitive in the vendor's schema.
				"account_type":               str(computed),
				"credential_type":            str(computed),
				"auto_rotate_frequency_days": integer(computed),
				"auto_rotate_next_schedule":  str(computed),
				"creation_time":              str(computed),
				"modification_time":          str(computed),
				"resource": blocks(fields{
					"id": str(computed), "domain": str(computed), "ip": str(computed),
					"name": str(computed), "type": str(computed),
				}, computed),
			}, computed),
		},
	}
}

func readVcfCredentials(_ context.Context, d *schema.ResourceData) error {
	filter := vcfFilter{
		resourceName: text(d, "resource_name"),
		resourceIP:   text(d, "resource_ip"),
		resourceType: text(d, "resource_type"),
		domainName:   text(d, "domain_name"),
		accountType:  text(d, "account_type"),
	}
	accounts, err := vcfList(filter)
	if err != nil {
		return err
	}
	if size := d.Get("page_size").(int); size > 0 {
		start := min(d.Get("page").(int)*size, len(accounts))
		accounts = accounts[start:min(start+size, len(accounts))]
	}
	credentials := []any{}
	for _, a := range accounts {
		if a.Incomplete { // The vendor follows a nil pointer here.
			panic("invalid memory address or nil pointer dereference")
		}
		credentials = append(credentials, object{
			"id":                         a.ID,
			"user_name":                  a.UserName,
			"password":                   a.Password,
			"account_type":               a.AccountType,
			"credential_type":            a.CredentialType,
			"auto_rotate_frequency_days": a.AutoRotateDays,
			"auto_rotate_next_schedule":  a.NextSchedule,
			"creation_time":              a.CreatedAt,
			"modification_time":          a.ModifiedAt,
			"resource": []any{object{
				"id": a.ResourceID, "domain": a.DomainName, "ip": a.ResourceIP,
				"name": a.ResourceName, "type": a.ResourceType,
			}},
		})
	}
	d.SetId(vcfID(fmt.Sprint(filter)))
	return d.Set("credentials", credentials)
}
