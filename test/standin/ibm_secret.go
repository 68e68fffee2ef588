package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

var ibmInPlace = []string{"name", "description", "labels", "custom_metadata", "version_custom_metadata", "ttl", "rotation"}

// ibmSecrets implements ibm_sm_service_credentials_secret.
type ibmSecrets struct {
	release       release
	defaultRegion string
}

type ibmAddress struct{ region, instanceID, secretID string }

func ibmAddressOf(d *schema.ResourceData) (ibmAddress, error) {
	parts := strings.Split(d.Id(), "/")
	if len(parts) != 3 {
		return ibmAddress{}, errors.New("Wrong format of resource ID. To import a secret use the format `<region>/<instance_id>/<secret_id>`")
	}
	return ibmAddress{parts[0], parts[1], parts[2]}, nil
}

// ibmChanges holds the in-place arguments that differ from state, as the service takes them.
func ibmChanges(d *schema.ResourceData) object {
	changes := object{}
	for _, key := range ibmInPlace {
		if d.HasChange(key) {
			changes[key] = d.Get(key)
		}
	}
	if rotation, changed := changes["rotation"]; changed {
		changes["rotation"] = first(rotation)
	}
	return changes
}

func ibmParameters(configured any) object {
	parameters := convert[object](configured)
	for key, value := range parameters {
		if value == "true" || value == "false" {
			parameters[key] = value == "true"
		}
	}
	return parameters
}

func (p *ibmSecrets) create(ctx context.Context, d *schema.ResourceData) error {
	sent := ibmChanges(d)
	sent["secret_group_id"] = d.Get("secret_group_id")
	sent["source_crn"] = d.Get("source_service.0.instance.0.crn")
	sent["role_crn"] = d.Get("source_service.0.role.0.crn")
	sent["parameters"] = ibmParameters(d.Get("source_service.0.parameters"))

	secret := convert[*ibmSecret](sent)
	secret.ID, secret.InstanceID = newUUID(), text(d, "instance_id")
	entry := write{Op: "create", Target: secret.Name, ID: secret.ID, Sent: sent}
	if err := ibmStore.write(ctx, entry, func(s *ibmService, _ *write) error {
		secret.fillDefaults()
		s.Secrets = append(s.Secrets, secret)
		return s.admit(secret.InstanceID, secret)
	}); err != nil {
		return err
	}
	d.SetId(strings.Join([]string{cmp.Or(text(d, "region"), p.defaultRegion), secret.InstanceID, secret.ID}, "/"))
	return p.read(ctx, d)
}

// read rewrites source_service from the service, unfiltered, and never sets ttl.
func (p *ibmSecrets) read(_ context.Context, d *schema.ResourceData) error {
	at, err := ibmAddressOf(d)
	if err != nil {
		return err
	}
	var secret *ibmSecret
	var omitsEmpty bool
	err = ibmStore.with(func(s *ibmService) (err error) {
		omitsEmpty = s.OmitsEmpty
		secret, err = s.find(at.instanceID, at.secretID)
		return err
	})
	if statusOf(err) == 404 {
		d.SetId("")
		return nil
	}
	if err != nil {
		return err
	}

	credentials := map[string]string{}
	flatten(credentials, "", secret.Credentials)
	values := object{
		"instance_id":             at.instanceID,
		"region":                  at.region,
		"secret_id":               secret.ID,
		"secret_group_id":         secret.SecretGroupID,
		"name":                    secret.Name,
		"description":             secret.Description,
		"labels":                  secret.Labels,
		"custom_metadata":         secret.CustomMetadata,
		"version_custom_metadata": secret.VersionCustomMetadata,
		"rotation":                []any{convert[object](secret.Rotation)},
		"source_service":          []any{ibmSourceService(secret)},
		"crn":                     fmt.Sprintf("crn:v1:bluemix:public:secrets-manager:%s:a/standin:%s:secret:%s", at.region, at.instanceID, secret.ID),
		"secret_type":             "service_credentials",
		"credentials":             credentials,
		"state":                   1,
		"state_description":       "active",
		"versions_total":          secret.VersionsTotal,
		"locks_total":             secret.LocksTotal,
		"downloaded":              true,
		"created_at":              secret.CreatedAt,
		"created_by":              "iam-ServiceId-standin",
		"updated_at":              secret.UpdatedAt,
		"expiration_date":         secret.ExpirationDate,
		"next_rotation_date":      secret.NextRotationDate,
	}
	// The vendor sets these two only if the answer has them.
	for key, size := range map[string]int{"custom_metadata": len(secret.CustomMetadata), "labels": len(secret.Labels)} {
		if omitsEmpty && size == 0 {
			delete(values, key)
		}
	}
	if p.release.atLeast(2, 5, 0) {
		values["retrieved_at"] = timestamp(time.Now())
	}
	return setAll(d, values)
}

func ibmSourceService(secret *ibmSecret) object {
	parameters := object{}
	for key, value := range secret.Parameters {
		parameters[key] = fmt.Sprint(value)
	}
	withCRN := func(crn string) []any { return []any{object{"crn": crn}} }
	return object{
		"instance":   withCRN(secret.SourceCRN),
		"role":       withCRN(secret.RoleCRN),
		"parameters": parameters,
		"iam": []any{object{
			"apikey":    []any{object{"name": secret.ResourceKeyName, "description": "Auto-generated for key " + secret.ResourceKeyName}},
			"role":      withCRN(secret.RoleCRN),
			"serviceid": withCRN(secret.serviceIDCRN()),
		}},
		"resource_key": []any{object{
			"crn":  strings.TrimRight(secret.SourceCRN, ":") + ":resource-key:" + secret.ID,
			"name": secret.ResourceKeyName,
		}},
	}
}

// update leaves expiration_date alone: a new ttl counts from the next rotation.
func (p *ibmSecrets) update(ctx context.Context, d *schema.ResourceData) error {
	at, err := ibmAddressOf(d)
	if err != nil {
		return err
	}
	changes := ibmChanges(d)
	if len(changes) == 0 {
		return p.read(ctx, d)
	}
	entry := write{Op: "update", Target: text(d, "name"), ID: at.secretID, Sent: changes}
	if err := ibmStore.write(ctx, entry, func(s *ibmService, _ *write) error {
		secret, err := s.find(at.instanceID, at.secretID)
		if err != nil {
			return err
		}
		metadata := convert[object](secret.ibmMetadata)
		maps.Copy(metadata, changes)
		secret.ibmMetadata, secret.UpdatedAt = convert[ibmMetadata](metadata), timestamp(time.Now())
		if d.HasChange("rotation") {
			secret.schedule()
		}
		return s.admit(at.instanceID, secret)
	}); err != nil {
		return err
	}
	return p.read(ctx, d)
}

func (p *ibmSecrets) delete(ctx context.Context, d *schema.ResourceData) error {
	at, err := ibmAddressOf(d)
	if err != nil {
		return err
	}
	return ibmStore.write(ctx, write{Op: "delete", Target: text(d, "name"), ID: at.secretID}, func(s *ibmService, _ *write) error {
		secret, err := s.find(at.instanceID, at.secretID)
		if err != nil {
			return err
		}
		if secret.LocksTotal > 0 {
			return refusal(412, "secret %s is locked and cannot be deleted", secret.Name)
		}
		s.Secrets = slices.DeleteFunc(s.Secrets, func(other *ibmSecret) bool { return other == secret })
		return nil
	})
}
