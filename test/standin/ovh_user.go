package main

import (
	"context"
	"errors"
	"maps"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

const mongodbAuthSuffix = "@admin"

// ovhUserKind is one of OVH's user resources at one release.
type ovhUserKind struct {
	release release
	engine  string // Empty on the generic resource, where it is an argument.
	access  fields // The arguments that every Update sends.
	builtIn string // The account that is adopted and forgotten rather than created and deleted.
	// adoptsQuietly resets the built-in account on adoption only if password_reset is set.
	adoptsQuietly bool
}

func ovhTimeouts() *schema.ResourceTimeout {
	limit := schema.DefaultTimeout(20 * time.Minute)
	return &schema.ResourceTimeout{Create: limit, Update: limit, Delete: limit}
}

func (k ovhUserKind) resource() *schema.Resource {
	resource := &schema.Resource{
		CreateContext: handler(k.create),
		ReadContext:   handler(k.read),
		UpdateContext: handler(k.update),
		DeleteContext: handler(k.delete),
		Importer:      ovhImporter("service_name", "cluster_id", "id"),
		Timeouts:      ovhTimeouts(),
		Schema: fields{
			"service_name":   ovhServiceName(forceNew),
			"cluster_id":     str(required, forceNew),
			"name":           str(required, forceNew),
			"password_reset": str(optional),
			"created_at":     str(computed),
			"status":         str(computed),
			"password":       str(computed, sensitive),
		},
	}
	maps.Copy(resource.Schema, k.access)

	switch k.engine {
	case "":
		resource.Schema["engine"] = ovhEngine(k.release, []string{"mysql", "kafka", "kafkaConnect", "grafana"}, "cassandra")
		resource.Importer = ovhImporter("service_name", "engine", "cluster_id", "id")
	case "clickhouse":
		resource.Schema["roles"] = stringSet(computed)
	case "mongodb":
		name := resource.Schema["name"]
		name.StateFunc = func(configured any) string { return configured.(string) + mongodbAuthSuffix }
		name.DiffSuppressFunc = func(_, stored, planned string, _ *schema.ResourceData) bool {
			return stored == planned+mongodbAuthSuffix
		}
	}
	if k.release.atLeast(0, 38, 0) {
		resource.CustomizeDiff = customdiff.ComputedIf("password", func(_ context.Context, d *schema.ResourceDiff, _ any) bool {
			return d.HasChange("password_reset")
		})
	}
	return resource
}

// name is the user's name in the service. Create sees the configured name, later calls the stored one.
func (k ovhUserKind) name(d *schema.ResourceData) string {
	if k.engine == "mongodb" && d.Id() != "" {
		return strings.TrimSuffix(text(d, "name"), mongodbAuthSuffix)
	}
	return text(d, "name")
}

func (k ovhUserKind) isBuiltIn(d *schema.ResourceData) bool {
	return k.builtIn != "" && k.name(d) == k.builtIn
}

func (k ovhUserKind) requestedAccess(d *schema.ResourceData) object {
	access := object{}
	for key := range k.access {
		access[key] = d.Get(key)
		if set, ok := access[key].(*schema.Set); ok {
			access[key] = set.List()
		}
	}
	return access
}

func (k ovhUserKind) create(ctx context.Context, d *schema.ResourceData) error {
	cluster, name := ovhClusterOf(d, k.engine), k.name(d)
	if k.isBuiltIn(d) {
		return k.adoptBuiltIn(ctx, d)
	}
	if cluster.Engine == "grafana" {
		return errors.New("the Grafana engine does not allow to create a user resource other than avnadmin")
	}

	var user *ovhUser
	access := k.requestedAccess(d)
	err := ovhStore.write(ctx, write{Op: "create", Target: name, Sent: access}, func(s *ovhService, w *write) error {
		if s.find(cluster.named(name)) != nil {
			return refusal(409, "user %s already exists", name)
		}
		user = s.add(cluster, name, convert[ovhAccess](access))
		w.ID = user.ID
		return nil
	})
	if err != nil {
		if !k.adoptsAfter(statusOf(err)) {
			return err
		}
		existing, lookupErr := ovhGet(cluster.named(name))
		if existing == nil {
			return errors.Join(err, lookupErr)
		}
		user = &ovhUser{ID: existing.ID} // Listing a user does not give its password.
	}
	d.SetId(user.ID)
	if err := d.Set("password", user.Password); err != nil {
		return err
	}
	return k.read(ctx, d)
}

// adoptsAfter tells whether a create that failed with status falls back on an existing user.
// On MongoDB the vendor's search finds none, as it compares "app" with "app@admin".
func (k ovhUserKind) adoptsAfter(status int) bool {
	return k.release.atLeast(2, 14, 0) && k.engine != "mongodb" && (status == 500 || status == 409)
}

func (k ovhUserKind) adoptBuiltIn(ctx context.Context, d *schema.ResourceData) error {
	cluster := ovhClusterOf(d, k.engine)
	if err := ovhStore.with(func(s *ovhService) error {
		user := s.find(cluster.named(k.builtIn))
		if user == nil { // Every cluster has this account, seeded or not.
			user = s.add(cluster, k.builtIn, ovhAccess{})
		}
		d.SetId(user.ID)
		return nil
	}); err != nil {
		return err
	}
	// The live roles and rules take the place of the configured ones, so this first update changes none.
	if err := k.read(ctx, d); err != nil {
		return err
	}
	return k.update(ctx, d)
}

func (k ovhUserKind) read(_ context.Context, d *schema.ResourceData) error {
	user, err := ovhGet(ovhClusterOf(d, k.engine).withID(d.Id()))
	if err != nil {
		return err
	}
	if user == nil {
		d.SetId("")
		return nil
	}
	values := object{"name": user.Name, "created_at": user.CreatedAt, "status": "READY"}
	held := convert[object](user.ovhAccess)
	for key := range k.access {
		values[key] = held[key]
	}
	switch k.engine {
	case "mongodb":
		values["name"] = user.Name + mongodbAuthSuffix
	case "clickhouse":
		values["roles"] = user.Roles
	}
	return setAll(d, values)
}

// update never calls d.Partial: like the vendor's, it saves the planned arguments when it fails.
func (k ovhUserKind) update(ctx context.Context, d *schema.ResourceData) error {
	name, lookup := k.name(d), ovhClusterOf(d, k.engine).withID(d.Id())
	if k.access != nil {
		access := k.requestedAccess(d)
		if err := ovhChange(ctx, write{Op: "update", Target: name, Sent: access}, lookup, func(_ *ovhService, user *ovhUser) {
			user.grant(convert[ovhAccess](access))
		}); err != nil {
			return err
		}
	}
	if d.HasChange("password_reset") || d.IsNewResource() && !k.adoptsQuietly {
		if err := ovhReset(ctx, d, name, lookup); err != nil {
			return err
		}
	}
	return k.read(ctx, d)
}

func (k ovhUserKind) delete(ctx context.Context, d *schema.ResourceData) error {
	if k.isBuiltIn(d) {
		return nil
	}
	return ovhDelete(ctx, k.name(d), ovhClusterOf(d, k.engine).withID(d.Id()))
}
