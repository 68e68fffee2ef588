package main

import (
	"fmt"
	"regexp"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
)

func intersightProvider(r release) *schema.Provider {
	return &schema.Provider{
		Schema: fields{
			"endpoint":  str(optional),
			"apikey":    str(optional),
			"secretkey": str(optional),
		},
		ResourcesMap: map[string]*schema.Resource{
			"intersight_storage_drive_security_policy": driveSecurityPolicy(r).resource(),
			"intersight_vnic_iscsi_boot_policy":        iscsiBootPolicy(r).resource(),
		},
	}
}

func driveSecurityPolicy(r release) intersightKind {
	server := func() *schema.Schema {
		return managedObject("storage.KmipServer", fields{
			"enable_drive_security": boolean(optional),
			"ip_address":            str(optional),
			"port":                  integer(byDefault(5696), checked(validation.IntBetween(1024, 65535))),
			"timeout":               integer(byDefault(60), checked(validation.IntBetween(1, 250))),
		})
	}
	kind := newIntersightKind(r, "storage.DriveSecurityPolicy", fields{
		"profiles": references(str(optional)),
		"key_setting": managedObject("storage.KeySetting", fields{
			"key_type": str(byDefault("Kmip"), checked(validation.StringInSlice([]string{"Kmip", "Manual"}, false))),
			"manual_key": managedObject("storage.LocalKeySetting", fields{
				"existing_key":        str(optional, checked(atMost(32))),
				"new_key":             str(optional, checked(validation.All(matching(`^$|^[a-zA-Z0-9=!&#$%+^@_*-]+$`), validation.StringLenBetween(8, 32)))),
				"is_existing_key_set": boolean(readOnly),
				"is_new_key_set":      boolean(readOnly),
			}),
			"remote_key": managedObject("storage.RemoteKeySetting", fields{
				"auth_credentials": managedObject("storage.KmipAuthCredentials", fields{
					"password":           str(optional),
					"is_password_set":    boolean(readOnly),
					"use_authentication": boolean(optional),
					"username":           str(optional),
				}),
				"existing_key":        str(optional, checked(atMost(32))),
				"is_existing_key_set": boolean(readOnly),
				"primary_server":      server(),
				"secondary_server":    server(),
				"server_certificate":  str(optional),
			}),
		}),
	})
	kind.readSecret = func(d *schema.ResourceData, path string) string {
		if !r.atLeast(1, 0, 58) {
			return ""
		}
		return text(d, path)
	}
	return kind
}

func iscsiBootPolicy(r release) intersightKind {
	profile := func() *schema.Schema {
		return managedObject("vnic.IscsiAuthProfile", fields{
			"password":        str(optional, checked(matching(`^$|^\S{12,16}$`))),
			"is_password_set": boolean(readOnly),
			"user_id":         str(optional, checked(matching(`^.{0,128}$`))),
		})
	}
	kind := newIntersightKind(r, "vnic.IscsiBootPolicy", fields{
		"chap":                   profile(),
		"mutual_chap":            profile(),
		"auto_targetvendor_name": str(optional),
		"initiator_ip_source":    str(byDefault("DHCP"), checked(validation.StringInSlice([]string{"DHCP", "Static", "Pool"}, false))),
		"target_source_type":     str(byDefault("Static"), checked(validation.StringInSlice([]string{"Static", "Auto"}, false))),
	})
	// Every release fills mutual_chap's password from chap's.
	kind.readSecret = func(d *schema.ResourceData, _ string) string { return text(d, "chap.0.password") }
	return kind
}

// newIntersightKind adds the arguments that every policy has to own.
func newIntersightKind(r release, class string, own fields) intersightKind {
	own["name"] = str(optional, checked(matching(`^[a-zA-Z0-9_.:-]{1,64}$`)))
	own["description"] = str(optional, checked(validation.All(matching(`^$|^[a-zA-Z0-9]+[\x00-\xFF]*$`), atMost(1024))))
	own["moid"] = str(optional, computed, forceNew)
	own["mod_time"] = str(readOnly)
	own["organization"] = references(str(optional, forceNew), single)
	own["tags"] = objects(intersightTag(r))
	return intersightKind{class: class, fields: classified(class, own), sortsTags: r.atLeast(1, 0, 58)}
}

func intersightTag(r release) fields {
	tag := fields{"additional_properties": str(optional), "key": str(optional), "value": str(optional)}
	if r.atLeast(1, 0, 70) {
		tag["ancestor_definitions"] = references(str(optional))
		tag["definition"] = references(str(optional), single)
		tag["propagated"] = boolean(readOnly)
		tag["type"] = str(readOnly)
	}
	if r.atLeast(1, 0, 73) {
		tag["sys_tag"] = boolean(readOnly)
	}
	return tag
}

// objects is a list in attribute mode, whose elements must carry every key in JSON.
func objects(nested fields, traits ...trait) *schema.Schema {
	s := blocks(nested, append(traits, optional, computed)...)
	s.ConfigMode = schema.SchemaConfigModeAttr
	return s
}

func classified(class string, nested fields) fields {
	nested["additional_properties"] = str(optional)
	nested["class_id"] = str(byDefault(class))
	nested["object_type"] = str(byDefault(class))
	return nested
}

func managedObject(class string, nested fields) *schema.Schema {
	return objects(classified(class, nested), single)
}

func references(selector *schema.Schema, traits ...trait) *schema.Schema {
	reference := classified("mo.MoRef", fields{"moid": str(optional, computed), "selector": selector})
	reference["object_type"] = str(optional, computed)
	return objects(reference, traits...)
}

func readOnly(s *schema.Schema) {
	s.Optional, s.Computed = true, true
	s.ValidateFunc = func(_ any, key string) ([]string, []error) {
		return []string{fmt.Sprintf("Cannot set read-only property: [%s]", key)}, nil
	}
}

func matching(pattern string) schema.SchemaValidateFunc {
	return validation.StringMatch(regexp.MustCompile(pattern), "")
}

// atMost prints the value that it rejects, secret or not, as the vendor's check does.
func atMost(length int) schema.SchemaValidateFunc {
	return func(value any, key string) ([]string, []error) {
		if len(value.(string)) > length {
			return nil, []error{fmt.Errorf("expected length of %s to be at most %d, got %s", key, length, value)}
		}
		return nil, nil
	}
}
