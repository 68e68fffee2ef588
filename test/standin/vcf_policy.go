package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
)

func vcfPolicyResource(r release) *schema.Resource {
	types := slices.DeleteFunc(vcfResourceTypes(r), func(name string) bool { return name == "ESXI" })
	return &schema.Resource{
		CreateContext: handler(createVcfPolicy),
		ReadContext:   handler(readVcfPolicy),
		DeleteContext: handler(func(ctx context.Context, d *schema.ResourceData) error { return setVcfPolicy(ctx, d, 0) }),
		Schema: fields{
			"resource_id":               str(optional, forceNew),
			"resource_name":             str(optional, forceNew),
			"resource_type":             str(required, forceNew, checked(validation.StringInSlice(types, false))),
			"user_name":                 str(required, forceNew),
			"enable_auto_rotation":      boolean(required, forceNew),
			"auto_rotate_days":          integer(byDefault(30), forceNew, checked(validation.IntBetween(1, 90))),
			"auto_rotate_next_schedule": str(computed),
		},
	}
}

func vcfPolicyFilter(d *schema.ResourceData) vcfFilter {
	return vcfFilter{
		resourceID:   text(d, "resource_id"),
		resourceName: text(d, "resource_name"),
		resourceType: text(d, "resource_type"),
		userName:     text(d, "user_name"),
	}
}

// setVcfPolicy switches the policy off when days is 0.
func setVcfPolicy(ctx context.Context, d *schema.ResourceData, days int) error {
	filter := vcfPolicyFilter(d)
	target := cmp.Or(filter.resourceName, filter.resourceID)
	if target == "" {
		return errors.New("either resource_id or resource_name must be set")
	}
	entry := write{Op: "policy", Target: target, Sent: object{"user_name": filter.userName, "auto_rotate_days": days}}
	return vcfTask(ctx, entry, func(s *vcfService) error {
		accounts, err := s.addressed(filter)
		for _, account := range accounts {
			account.AutoRotateDays, account.NextSchedule = days, ""
			if days > 0 {
				account.NextSchedule = timestamp(time.Now().AddDate(0, 0, days))
			}
		}
		return err
	})
}

func createVcfPolicy(ctx context.Context, d *schema.ResourceData) error {
	days := 0
	if d.Get("enable_auto_rotation").(bool) {
		days = d.Get("auto_rotate_days").(int)
	}
	if err := setVcfPolicy(ctx, d, days); err != nil {
		return err
	}
	return readVcfPolicy(ctx, d)
}

func readVcfPolicy(_ context.Context, d *schema.ResourceData) error {
	filter := vcfPolicyFilter(d)
	accounts, err := vcfList(filter)
	if err != nil {
		return err
	}
	// The vendor compares the id even when none is configured.
	accounts = slices.DeleteFunc(accounts, func(a *vcfAccount) bool { return a.ResourceID != filter.resourceID })
	if len(accounts) != 1 {
		return fmt.Errorf("only one credential expected, found %d", len(accounts))
	}
	d.SetId(vcfID("policy", filter.resourceID, filter.userName))
	return setAll(d, object{
		"enable_auto_rotation":      accounts[0].AutoRotateDays > 0,
		"auto_rotate_days":          accounts[0].AutoRotateDays,
		"auto_rotate_next_schedule": accounts[0].NextSchedule,
	})
}
