package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

func ibmProvider(r release) *schema.Provider {
	secrets := &ibmSecrets{release: r}
	return &schema.Provider{
		Schema: fields{
			"ibmcloud_api_key": str(optional, sensitive),
			"region":           str(byDefault("us-south")),
		},
		ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			secrets.defaultRegion = text(d, "region")
			return nil, nil
		},
		ResourcesMap: map[string]*schema.Resource{
			"ibm_sm_service_credentials_secret": {
				CreateContext: handler(secrets.create),
				ReadContext:   handler(secrets.read),
				UpdateContext: handler(secrets.update),
				DeleteContext: handler(secrets.delete),
				Importer:      &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
				Schema:        ibmSecretFields(r),
			},
		},
	}
}

func ibmSecretFields(r release) fields {
	whileRotationIsOff := suppressed(func(_, _, _ string, d *schema.ResourceData) bool {
		return !d.Get("rotation.0.auto_rotate").(bool)
	})
	secret := fields{
		"instance_id":             str(required, forceNew),
		"region":                  str(optional, computed, forceNew),
		"secret_group_id":         str(optional, computed, forceNew),
		"endpoint_type":           str(optional),
		"name":                    str(required),
		"description":             str(optional),
		"labels":                  stringList(optional, computed),
		"custom_metadata":         stringMap(optional, computed),
		"version_custom_metadata": stringMap(optional),
		"ttl":                     str(optional, computed),
		"rotation": blocks(fields{
			"auto_rotate": boolean(optional, computed),
			"interval":    integer(optional, computed, whileRotationIsOff),
			"unit":        str(optional, computed, whileRotationIsOff),
		}, optional, computed, single),
		"source_service": blocks(fields{
			"instance":   blocks(fields{"crn": str(required, forceNew)}, required, single, forceNew),
			"role":       blocks(fields{"crn": str(optional, computed, forceNew)}, optional, computed, single, forceNew),
			"parameters": stringMap(optional, forceNew),
			"iam": blocks(fields{
				"apikey":    blocks(fields{"name": str(computed), "description": str(computed)}, computed),
				"role":      blocks(fields{"crn": str(computed)}, computed),
				"serviceid": blocks(fields{"crn": str(computed)}, computed),
			}, computed),
			"resource_key": blocks(fields{"crn": str(computed), "name": str(computed)}, computed),
		}, required, single, forceNew),

		"secret_id":          str(computed),
		"crn":                str(computed),
		"secret_type":        str(computed),
		"credentials":        stringMap(computed, sensitive),
		"state":              integer(computed),
		"state_description":  str(computed),
		"versions_total":     integer(computed),
		"locks_total":        integer(computed),
		"downloaded":         boolean(computed),
		"created_at":         str(computed),
		"created_by":         str(computed),
		"updated_at":         str(computed),
		"expiration_date":    str(computed),
		"next_rotation_date": str(computed),
	}
	if r.atLeast(2, 5, 0) {
		secret["retrieved_at"] = str(computed)
	}
	return secret
}
