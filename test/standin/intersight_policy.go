package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// intersightKind is one policy resource at one release.
type intersightKind struct {
	class     string
	fields    fields
	sortsTags bool
	// readSecret gives what Read stores for the write-only field at path.
	readSecret func(d *schema.ResourceData, path string) string
}

func (k intersightKind) resource() *schema.Resource {
	return &schema.Resource{
		CreateContext: handler(k.create),
		ReadContext:   k.refresh,
		UpdateContext: handler(k.update),
		DeleteContext: handler(k.delete),
		Importer:      &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		CustomizeDiff: k.planTags,
		Schema:        k.fields,
	}
}

// planTags sets the planned tags anew, with those that the service added for itself.
// A value that is unknown reads as "" here, and so is planned as "".
func (k intersightKind) planTags(_ context.Context, d *schema.ResourceDiff, _ any) error {
	configured, known := d.GetOk("tags")
	if !known {
		return nil
	}
	keyOf := func(tag object) string { return fmt.Sprint(tag["key"]) }
	before, _ := d.GetChange("tags")
	tags := convert[[]object](configured)
	for _, held := range convert[[]object](before) {
		listed := slices.ContainsFunc(tags, func(tag object) bool { return keyOf(tag) == keyOf(held) })
		if !listed && strings.HasPrefix(keyOf(held), "cisco.meta") {
			tags = append(tags, held)
		}
	}
	if k.sortsTags {
		slices.SortStableFunc(tags, func(a, b object) int { return strings.Compare(keyOf(a), keyOf(b)) })
	}
	return d.SetNew("tags", tags)
}

// setFlag names the field by which the service admits to holding the write-only field key.
func setFlag(key string) string { return "is_" + key + "_set" }

// request turns arguments into the service's form. Unset secrets go out as "".
func request(shape fields, arguments object) object {
	body := object{}
	for key, value := range arguments {
		s := shape[key]
		switch {
		case strings.HasPrefix(key, "is_"):
		case key == "additional_properties" || key == "class_id" || key == "object_type":
			if value != "" && value != s.Default {
				body[key] = value
			}
		case s.Type == schema.TypeList:
			list := []any{}
			for _, element := range value.([]any) {
				nested, _ := element.(object)
				list = append(list, request(s.Elem.(*schema.Resource).Schema, nested))
			}
			if s.MaxItems != 1 {
				body[key] = list
			} else if len(list) == 1 {
				body[key] = list[0]
			}
		default:
			body[key] = value
		}
	}
	return body
}

// response turns what the service holds into attributes, giving away no secret.
func (k intersightKind) response(d *schema.ResourceData, path string, shape fields, held object) object {
	attributes := object{}
	for key, s := range shape {
		switch value := held[key]; {
		case strings.HasPrefix(key, "is_"):
		case shape[setFlag(key)] != nil:
			attributes[key] = k.readSecret(d, path+key)
			attributes[setFlag(key)] = value != nil && value != ""
		case s.Type == schema.TypeList:
			elements, _ := value.([]any)
			if only, ok := value.(object); ok {
				elements = []any{only}
			}
			list := []any{}
			for i, element := range elements {
				nested, _ := element.(object)
				list = append(list, k.response(d, fmt.Sprintf("%s%s.%d.", path, key, i), s.Elem.(*schema.Resource).Schema, nested))
			}
			attributes[key] = list
		case value == nil:
			attributes[key] = s.Default
		default:
			attributes[key] = value
		}
	}
	return attributes
}

// changes sends whole top-level fields, and only those that differ from state.
func (k intersightKind) changes(d *schema.ResourceData) object {
	changed := object{}
	for key := range k.fields {
		if key != "moid" && key != "mod_time" && d.HasChange(key) {
			changed[key] = d.Get(key)
		}
	}
	return request(k.fields, changed)
}

func (k intersightKind) create(ctx context.Context, d *schema.ResourceData) error {
	entry := write{Op: "create", Target: text(d, "name"), ID: randomHex(12), Sent: k.changes(d)}
	if err := intersightStore.write(ctx, entry, func(s *intersightService, _ *write) error {
		policy := object{"moid": entry.ID, "object_type": k.class}
		acceptPolicy(policy, entry.Sent)
		s.Policies = append(s.Policies, policy)
		return nil
	}); err != nil {
		return err
	}
	d.SetId(entry.ID)
	return k.read(d)
}

func (k intersightKind) read(d *schema.ResourceData) error {
	return intersightStore.with(func(s *intersightService) error {
		i, err := s.index(d.Id())
		if err != nil {
			return err
		}
		return setAll(d, k.response(d, "", k.fields, s.Policies[i]))
	})
}

func (k intersightKind) refresh(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
	err := k.read(d)
	if statusOf(err) != 404 {
		return diag.FromErr(err)
	}
	summary := fmt.Sprintf("%s object %s not found. Removing from statefile", k.class, d.Id())
	d.SetId("")
	return diag.Diagnostics{{Severity: diag.Warning, Summary: summary}}
}

func (k intersightKind) update(ctx context.Context, d *schema.ResourceData) error {
	entry := write{Op: "update", Target: text(d, "name"), ID: d.Id(), Sent: k.changes(d)}
	if err := intersightStore.write(ctx, entry, func(s *intersightService, _ *write) error {
		i, err := s.index(d.Id())
		if err == nil {
			acceptPolicy(s.Policies[i], entry.Sent)
		}
		return err
	}); err != nil {
		return err
	}
	return k.read(d)
}

func (k intersightKind) delete(ctx context.Context, d *schema.ResourceData) error {
	err := intersightStore.write(ctx, write{Op: "delete", Target: text(d, "name"), ID: d.Id()}, func(s *intersightService, _ *write) error {
		i, err := s.index(d.Id())
		if err == nil {
			s.Policies = slices.Delete(s.Policies, i, i+1)
		}
		return err
	})
	if statusOf(err) == 404 {
		return nil
	}
	return err
}
