package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

type fields = map[string]*schema.Schema

// trait sets one property of a field.
type trait func(*schema.Schema)

func required(s *schema.Schema)  { s.Required = true }
func optional(s *schema.Schema)  { s.Optional = true }
func computed(s *schema.Schema)  { s.Computed = true }
func forceNew(s *schema.Schema)  { s.ForceNew = true }
func sensitive(s *schema.Schema) { s.Sensitive = true }
func single(s *schema.Schema)    { s.MaxItems = 1 }
func nonEmpty(s *schema.Schema)  { s.MinItems = 1 }

func byDefault(value any) trait {
	return func(s *schema.Schema) { s.Optional, s.Default = true, value }
}

func checked(check schema.SchemaValidateFunc) trait {
	return func(s *schema.Schema) { s.ValidateFunc = check }
}

func suppressed(when schema.SchemaDiffSuppressFunc) trait {
	return func(s *schema.Schema) { s.DiffSuppressFunc = when }
}

func field(kind schema.ValueType, element any, traits []trait) *schema.Schema {
	s := &schema.Schema{Type: kind, Elem: element}
	for _, apply := range traits {
		apply(s)
	}
	return s
}

func str(traits ...trait) *schema.Schema        { return field(schema.TypeString, nil, traits) }
func integer(traits ...trait) *schema.Schema    { return field(schema.TypeInt, nil, traits) }
func boolean(traits ...trait) *schema.Schema    { return field(schema.TypeBool, nil, traits) }
func stringSet(traits ...trait) *schema.Schema  { return field(schema.TypeSet, str(), traits) }
func stringList(traits ...trait) *schema.Schema { return field(schema.TypeList, str(), traits) }
func stringMap(traits ...trait) *schema.Schema  { return field(schema.TypeMap, str(), traits) }

func blocks(nested fields, traits ...trait) *schema.Schema {
	return field(schema.TypeList, &schema.Resource{Schema: nested}, traits)
}

func blockSet(nested fields, traits ...trait) *schema.Schema {
	return field(schema.TypeSet, &schema.Resource{Schema: nested}, traits)
}

// handler adapts a plain function to the SDK's create, read, update and delete.
func handler(run func(context.Context, *schema.ResourceData) error) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		return diag.FromErr(run(ctx, d))
	}
}
